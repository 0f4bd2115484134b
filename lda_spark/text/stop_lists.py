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

CONTENT_WORDS: dict[str, str] = {}
"""Listed as stop words, though a topic can be about them."""

MISSING_WORDS: dict[str, str] = {}
"""Function words that the lists lack."""
