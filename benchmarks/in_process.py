"""`train` and `update` with default settings, by the product's own steps but without a JVM."""

from dataclasses import dataclass, replace

import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.corpus.selection import Selection
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.corpus.vocabulary import (
    Filters,
    count_words,
    most_frequent,
    vocabulary_of,
    with_filter_reasons,
)
from lda_spark.machine import cores
from lda_spark.model.model import Model
from lda_spark.model.perplexity import LogScore, halves
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.inference import infer_weights, token_probabilities
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.settings.updating import HalfLife, UpdateSettings
from lda_spark.text.recipe import starting_recipe
from lda_spark.text.tokenizer import tokenize
from lda_spark.training.loop import fit
from lda_spark.training.plan import CorpusSize, Plan, make_plan
from lda_spark.training.threads import ThreadShards
from lda_spark.updating.changes import change_tables
from lda_spark.updating.fading import Update, decay_of
from lda_spark.updating.growth import counts_by_id, grown

TEXT = TextSettings(language="en")
RECIPE = starting_recipe(TEXT)


@dataclass(frozen=True)
class Batch:
    tokens: Tokenised

    @staticmethod
    def of(texts: pa.ChunkedArray) -> Batch:
        return Batch(Tokenised.of(tokenize(texts, RECIPE), 0))

    def __len__(self) -> int:
        return len(self.tokens.bags)

    def take(self, documents) -> Batch:
        return Batch(replace(self.tokens, bags=self.tokens.bags.take(documents), drops={}))

    def counts(self) -> pa.Table:
        return count_words(Selection(0), self.tokens)

    def bags(self, vocabulary: Vocabulary) -> Bags:
        return self.tokens.bags.translated(vocabulary.ids_of(self.tokens.words))

    def size(self, vocabulary: Vocabulary) -> CorpusSize:
        return CorpusSize(len(self), len(self.bags(vocabulary).words), len(vocabulary))


def train(batch: Batch, topics: int, seed: int) -> Model:
    filters = Filters.of(TEXT, len(batch))
    leaders = most_frequent(filters, with_filter_reasons(filters, batch.counts()))
    vocabulary = vocabulary_of(leaders, filters, RECIPE)
    size = batch.size(vocabulary)
    plan = make_plan(ModelSettings(topics=topics), SamplerSettings(seed=seed), size)
    facts = {"documents": len(batch), "first_tokens": size.tokens}
    return Model(sample(batch, vocabulary, plan), vocabulary, facts=facts)


def update(
    old: Model, batch: Batch, seed: int, half_life: HalfLife = "auto", new_topics: int = 0
) -> Model:
    counts, documents = batch.counts(), old.facts["documents"] + len(batch)
    vocabulary = grown(old.vocabulary, counts, TEXT, documents)
    word_ids = vocabulary.ids_of(old.vocabulary.table["word"])
    size = batch.size(vocabulary)
    decay = decay_of(half_life, old.topics, size.tokens, old.facts["first_tokens"])
    word_counts = counts_by_id(vocabulary, counts), vocabulary.table["count"].to_numpy()
    step = Update.of(old.topics, word_ids, *word_counts, decay, new_topics)
    plan = step.plan(UpdateSettings().iterations, seed, size)
    model = Model(step.absorb(sample(batch, vocabulary, plan)), vocabulary)
    tables = change_tables(old, model, {topic: topic for topic in range(len(old.topics))})
    return replace(model, tables=tables, facts={**old.facts, "documents": documents})


def sample(batch: Batch, vocabulary: Vocabulary, plan: Plan) -> Topics:
    bags, serial = batch.bags(vocabulary), plan.kernel == "exact"
    with ThreadShards(bags, len(vocabulary), cores(), serial) as shards:
        return fit(shards, plan).topics


def perplexities(held_out: Batch, *models: Model) -> list[float]:
    """By document completion, on the very same tokens: those of the words that all models have."""
    bags, words = held_out.tokens.bags, held_out.tokens.words
    for model in models:
        bags = bags.keep_tokens(model.vocabulary.ids_of(words)[bags.words] >= 0)
    # Halves follow the order of word ids, so they are drawn before the ids are translated.
    seen, scored = halves(bags)
    found = []
    for model in models:
        ids, phi = model.vocabulary.ids_of(words), model.topics.phi
        weights = infer_weights(seen.translated(ids), phi)
        probabilities = token_probabilities(scored.translated(ids), weights, phi)
        found.append(LogScore.of(probabilities, len(bags)).perplexity)
    return found
