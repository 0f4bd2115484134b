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

ACRONYMS = "AI ALL CAN EU IT ITS LA ME MIT OR OS UN US WHO"
"""On some language's list, and in capitals more often a name than emphasis."""

ALSO_ENGLISH = "ale bet care con dan den die din dos met mint non par pour pro see van"
"""Among another language's commonest words, but no sign of it in an English text."""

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
    "ko": "구 령 삼 시간 아이 약 양자 육 일 전자 팔",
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
    "vi": """anh bà bác bài bản bạn bông bộ cao cây cha chính chuyện con cơ dân dì duy em hỏi làm
        lớn mới ngày ngọt người nhà nhận nền phụt quả quyết răng sạch số sự thanh tháng thuần
        tấn toà việc vở ý ông điều""",
}
"""Listed as stop words, though a topic can be about them."""

MISSING_WORDS = {
    "de": """allerdings außerhalb beziehungsweise bzw ca demnach derzeit deutlich eher etc fast
        gebe geben gegeben habe heißt innerhalb insgesamt jeweils könne könnten lassen lässt laut
        ließ müsse müsste sagen seien solle sowohl stehen usw werde wären wolle zudem zuletzt
        zuvor""",
    "el": """αλλά άλλα άλλες άλλη άλλο άλλοι άλλος άλλων ακόμα ακόμη αν αντί από αυτά αυτές αυτή
        αυτήν αυτής αυτό αυτοί αυτόν αυτός αυτού αυτούς αυτών αφού γιατί δε δεν δηλαδή εάν εγώ εδώ
        είμαι είμαστε είσαι είστε είχα είχαν είχε εκεί εμείς ένα έναν ένας ενός ενώ επειδή επίσης
        εσείς εσύ έτσι έχει έχεις έχετε έχουμε έχουν έχω έως ήδη ήταν θα ίσως κάθε κάποια κάποιο
        κάποιος κατά κάτι κι λοιπόν μας μέσα μετά μεταξύ μέχρι μη μην μια μίας μόνο μου μπορεί όλα
        όλες όλη όλο όλοι όλους όμως οποία οποίες οποίο οποίοι οποίος όπου όπως όσο όταν ότι ούτε
        όχι πάλι πάντα παρά πιο ποια ποιος πολύ πότε πρέπει πριν προς πως σας σε σου στα στη στην
        στις στον στους στων τη τι τις τον τότε τους τώρα χωρίς ως ώστε""",
    "ja": """あげ あと あまり いい いく いけ いた いつ いま いら おい かも くる くれ ください けど
        こう ござい させ され した して しま しまう しまっ しょう じゃ すぐ すべて そう たい たく
        たら だけ だろう ちょっと った って てい てる でき でした でしょう でしょ とても どう なけれ
        なの のか ました ましょう ませ ません もう もっと やっ わけ
        一 二 三 四 五 六 七 八 九 十 年 月 日 時 分 事 的 者 方 等 中 上 下 前 後 今 人 僕 他 不
        有 無 第 各 同 約 化 性 行 見 言 思 来 出 入 使 知 持 取 得""",
    "ko": """것으로 것은 것을 것이 것이다 같은 대한 대해 된다 됐다 등을 따르면 말했다 밝혔다 않는
        않았다 없는 없다 위한 위해 이번 있는 있다고 있습니다 있었다 통해 하고 하는 한다 합니다
        했다 간 건 게 는 더 데 도 될 된 뒤 듯 만 명 못 바 뿐 새 씨 안 은 잘 적 줄 중 지 채 측 터 할
        후""",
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

COMMONEST = {
    "af": "die van en het nie te wat vir om sy dat hy ek hulle",
    "ar": "في من على أن إلى عن مع التي الذي هذا هذه ما لا كان",
    "bg": "на да се за от че не са ще това като по но във",
    "bn": "এবং করে না এই ও থেকে তার যে হয় জন্য একটি আর করা তিনি",
    "ca": "els les amb que per una del és més dels va però aquest també",
    "cs": "se na je že ve pro ale jako podle jsou který není byl také",
    "da": "og det er til på af ikke der har med en som jeg hvad efter",
    "de": "der die und das den von zu mit ist nicht ein eine auf für sich dem im",
    "el": "και το να του την της με για τα των στο από που είναι",
    "es": "de la que el en los del las por con una para es se más",
    "et": "ja ei et ka kui oli see aga mis ning siis oma kes või",
    "fa": "در به از که این را با است برای آن یک خود تا شده",
    "fi": "ja ei että oli se hän mutta ovat myös kun ole sen tai kuin",
    "fr": "de le la les et des est une du dans pour qui pas sur au que",
    "he": "של את על לא עם זה כי הוא גם כל היא אבל או אם",
    "hi": "के है में की और से का को पर हैं ने नहीं कि एक",
    "hr": "je se da na za su od koji ali kao će iz što nije",
    "hu": "az és hogy nem egy meg volt csak már de még vagy mint szerint",
    "id": "yang dan di dengan untuk ini dari itu tidak dalam akan pada ke juga",
    "it": "di che il la per non una del della sono con le è nel gli anche",
    "ja": "の に は を が で と した して です ます から ない する いる",
    "ko": "있다 있는 수 이 그 및 등 한 위해 대한 것으로 하는 그리고 있습니다 합니다 했다",
    "lt": "ir kad su iš tai yra buvo bet kaip ar apie dėl nuo į",
    "lv": "un ir ka ar par kas arī uz lai bet nav tā vai bija",
    "mr": "आहे आणि या आहेत हे व तर नाही ते होते केली यांनी ही त्या",
    "nl": "de het een van en dat op te zijn voor niet met ook naar",
    "no": "og det er til på av ikke å har med en som jeg hva etter",
    "pl": "się nie na że jest jak od po ale przez dla czy już oraz",
    "pt": "de que da em para com não uma os dos na por mais ao são",
    "ro": "de și şi în la cu pe că din nu pentru este mai să care",
    "ru": "и в не на что с по как это но из для был от его",
    "sk": "sa na je že aj ako ale pre sú ktoré bol podľa už nie",
    "sl": "je na se da za ki pa tudi so bo ne od kot bi",
    "sv": "och att det som är på för av med inte har till en jag",
    "sw": "na ya wa kwa ni katika za la kuwa cha kama hiyo lakini hii",
    "th": "ที่ และ การ ใน ของ มี ได้ เป็น ไม่ ให้ ว่า จะ กับ ความ",
    "tl": "ang ng sa na mga ay hindi ito siya ko lang para kung niya",
    "tr": "ve bir bu için ile da de çok olarak daha gibi olan ama sonra",
    "uk": "і в не на що з та у до це як за для від але",
    "ur": "کے میں کی ہے اور سے کا کو نے پر ہیں کہ اس یہ",
    "vi": "và của là có không được trong cho với các những một này đã",
    "zh": "的 了 是 在 和 也 就 这 与 为 对 从 我们 一个 没有 可以 這 與 為 對 我們 一個",
}
"""Words that no text in the language goes long without. They tell which lists a corpus needs."""
