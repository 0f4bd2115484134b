"""A plain line for each word of the trade that the page uses."""

TERMS = {
    "topic": "A group of words that tend to occur together. A document is a mix of a few topics.",
    "token": "One use of a word. “Ship after ship” has “ship” as two tokens.",
    "vocabulary": "The different words that the model knows.",
    "iteration": "One pass of training, in which each token may change its topic.",
    "share": "The part of all tokens that the topic holds.",
    "coherence": "How often the top words occur in the same documents, from -1 to 1 (NPMI). "
    "Higher is easier to read.",
    "exclusivity": "How far the top words belong to this topic alone, from 0 to 1.",
    "distance": "How unlike the whole corpus the topic is, in nats. A vague topic is near 0.",
    "perplexity": "How surprised the model is by documents. Lower is better.",
    "similarity": "How much two topics' top words overlap, from 0 to 1.",
    "interval": "The range that holds the true share 95 times in 100. Few documents make it wide.",
    "peak": "Where the share is highest, among the places where it is surely above its average.",
    "direction": "Whether a straight line through the shares surely rises or falls.",
    "empty": "It holds next to no tokens. The model may have too many topics.",
    "near-duplicate": "Another topic has nearly the same words.",
    "background": "General words that most documents have, whatever their subject.",
    "narrow": "Half of it comes from a dozen documents or fewer, such as attachments or a table.",
    "kept": "The same topic as in the parent model, under the same number.",
    "moved": "The same topic as in the parent model, under another number.",
    "drifted": "It has lost most of the top words that it began with. Check that its name fits.",
    "new": "The parent model had no such topic.",
    "merged": "Several topics of the parent model were joined into it.",
    "split": "It is one part of a topic of the parent model.",
    "gone": "A topic of the parent model that this one lacks.",
    "gained": "Marked +: a word that has come into the top ten.",
    "lost": "Marked −: a word that has left the top ten. It may still be in the topic.",
}

AFTER_UPDATE = {
    "share": "The part of the tokens that the topic holds, in all that the model has learned: this "
    "update and the earlier documents, which fade.",
}
