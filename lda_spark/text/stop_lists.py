"""Our English stop words, and corrections to the lists that `stopwordsiso` has for the rest.

Its English list holds words such as "computer" and "research", which topics need.
"""

ENGLISH = """
a an the this that these those each every either neither some any no none all both few fewer many
much more most less least several such other others another own same enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones oneself
who whom whose which what whatever whichever whoever when whenever where wherever why how however
anybody anyone anything anywhere everybody everyone everything everywhere nobody nothing nowhere
somebody someone something somewhere somehow sometimes somewhat anyway else elsewhere
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would ought
ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't needn't shan't
shouldn't wasn't weren't won't wouldn't
arent cant couldnt didnt doesnt dont hasnt havent im isnt ive shouldnt thats theres theyre wasnt
wont wouldnt youre ll re ve
about above across after against along amid among amongst around as at before behind below beneath
beside besides between beyond by despite down during except for from in inside into like near of
off on onto out outside over per since than through throughout till to toward towards under unlike
until up upon versus via vs with within without
and although because but if nor or so though unless whereas whether while whilst yet
again ago almost already also always away even ever hence here indeed instead just maybe meanwhile
merely moreover furthermore namely never nevertheless nonetheless not now often once only otherwise
perhaps quite rather really actually still then there therefore thus together too very well
hereby herein thereafter thereby therein thereof whereby wherein
get gets getting got gotten go goes going gone went let make makes made say says said seem seems
seemed two three yes oh ok okay etc e.g i.e eg ie mr mrs ms
"""

CONTENT_WORDS = {
    "ar": "زيارة قوة عين لقاء",
    "de": """ag dasein ehrlich ei gott mann mensch menschen mittel ordnung recht rechte rechten
        rechter rechtes sache schlecht suche wissen zeit""",
    "es": """acuerdo cuenta empleo estado estados general mayor pais trabaja trabajan trabajar
        trabajo tiempo total valor verdad""",
    "fr": """beau dos droite essai état force gens mince mine mot naturel naturelle naturelles
        parole pièce pur pure rare rares retour sein sujet valeur""",
    "hi": "घर वर्ग",
    "it": """citta città comprare consiglio forza futuro generale gente gruppo luogo mondo nome
        paese peccato persone piedi posto registrazione scopo tempo titolo uomo vita""",
    "pt": """apoio área caminho conselho corrente direita estado grupo local maioria nível noite
        nome número obra pessoas ponto pontos posição povo questão relação sistema trabalhar
        trabalho valor verdade viagem""",
    "ru": """белый вечер взгляд вода война вопрос глаз голова голос город дверь деньги дом дорога
        друг душа жена женщина жизнь жить земля книга комната лицо любить люди мать машина место
        мир мира москва народ нога ночь окно отец писать плечо пол правда работа работать ребенок
        россия рука русский свет сила слово советский стол сторона страна товарищ улица утро
        человек""",
    "sv": "beslut höger sex vänster",
    "tr": "kaynak",
}
"""Listed as stop words, though a topic can be about them."""

MISSING_WORDS = {
    "de": """allerdings außerhalb beziehungsweise bzw ca demnach derzeit deutlich eher etc fast
        gebe geben gegeben habe heißt innerhalb insgesamt jeweils könne könnten lassen lässt laut
        ließ müsse müsste sagen seien solle sowohl stehen usw werde wären wolle zudem zuletzt
        zuvor""",
    "ja": """あげ あと あまり いい いく いけ いた いつ いま いら おい かも くる くれ ください けど
        こう ござい させ され した して しま しまう しまっ しょう じゃ すぐ すべて そう たい たく
        たら だけ だろう ちょっと った って てい てる でき でした でしょう でしょ とても どう なけれ
        なの のか ました ましょう ませ ません もう もっと やっ わけ""",
    "ko": """것으로 것은 것을 것이 것이다 같은 대한 대해 된다 됐다 등을 따르면 말했다 밝혔다 않는
        않았다 없는 없다 위한 위해 이번 있는 있다고 있습니다 있었다 통해 하고 하는 한다 합니다
        했다""",
    "th": """กำลัง ครับ ค่ะ คุณ ฉัน ซึ่ง ดังนั้น ทำ ทั้งหมด นะ บน ผม มัน สามารถ หรือไม่ เกี่ยว
        เท่านั้น แม้ ได้รับ""",
    "uk": """а аби або але без був буде будуть була були було бути вже від він вона вони воно все
        всі для до дуже за з зі його її коли лише ми може на над не ні під після при про та так
        також те теж тим то тобто тому ти у це цей ці цього цьому через чи ще що щоб як яка яке
        який які якщо""",
    "zh": """不会 不能 不再 不要 不同 之间 之后 之前 之中 以后 以前 以下 只能 可能 只好 已经 应该
        应当 必须 没有 正在 现在 目前 非常 十分 特别 比较 一定 一直 一下 一点 一起 一次 一位 一名
        两个 三个 几个 很多 有人 这种 这一 这是 那种 每个 是否 能够 进行 成为 具有 需要 主要
        认为 表示 觉得 知道 仍然 往往 并不 都是 也是 来看 方面
        一個 一些 我們 你們 他們 她們 它們 這個 這些 這樣 這種 這裡 那個 那樣 什麼 怎麼 為了 因為
        對於 關於 由於 沒有 已經 應該 還是 還有 並且 雖然 然後 之後 以後 之間 時候 現在 進行
        成為 認為 通過 根據 作為 同時 不過 不會 無論 許多""",
}
"""Function words that the lists lack."""
