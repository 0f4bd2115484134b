"""Fitting a model to documents."""

from dataclasses import replace
from typing import Any

from pyspark.sql import DataFrame

from lda_spark.corpus.prepare import build_vocabulary, open_corpus, read_documents, recipe_for
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.runs.finishing import finish
from lda_spark.runs.model_run import Parent, open_run
from lda_spark.runs.outputs import request_of
from lda_spark.settings.groups import TRAIN, TRAIN_RESULT
from lda_spark.settings.keywords import takes
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import ModelSettings, SamplerSettings, SampleSettings
from lda_spark.training.plan import make_plan
from lda_spark.training.seeding import Seeds
from lda_spark.updating.alignment import aligned
from lda_spark.updating.lineage import Batch, Ledger


@takes(*TRAIN)
def train(documents: DataFrame, **settings: Any) -> Model:
    """Fit a model to the documents, and write its folder if `output` is given.

    The settings are the flags of `lda-spark train`, such as `topics=20` or `text_column="body"`.
    `align_to` may also be a `Model`.
    """
    earlier = settings.get("align_to")
    if isinstance(earlier, Model):
        del settings["align_to"]
    request = request_of([group.pick(settings) for group in TRAIN_RESULT])
    text, sampler = TextSettings.pick(settings), SamplerSettings.pick(settings)
    wanted, sample = ModelSettings.pick(settings), SampleSettings.pick(settings)
    parent = Parent.load(earlier, documents.sparkSession, "--align-to") if earlier else None
    with open_run(documents, settings, request, parent) as run:
        if len(run.seed_words) > wanted.topics:
            raise UserError(
                f"--seed-words names {len(run.seed_words):,} topics, and --topics is "
                f"{wanted.topics:,}. Raise it."
            )
        recipe = recipe_for(run.documents, text)
        with read_documents(run.documents, recipe, sample, sampler.seed) as reading:
            if done := run.already_done(reading):
                return done
            with open_corpus(reading, build_vocabulary(reading, text)) as corpus:
                seeds = Seeds.of(run.seed_words, range(len(run.seed_words)), corpus.vocabulary)
                model = run.fit(corpus, make_plan(wanted, sampler, corpus.size), seeds)
                if parent:
                    model = aligned(model, parent.model)
                model = finish(model, corpus, run.documents, run.doc_topics, run.output)
        sizes = corpus.size.documents, corpus.size.tokens
        batch = Batch(
            request["batch_id"], reading.content_fingerprint, *sizes, None, model.model_id
        )
        ledger = Ledger().table_with(batch)
        return run.save(replace(model, tables={**model.tables, "ledger": ledger}))
