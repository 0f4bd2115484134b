"""Fitting a model to documents."""

from dataclasses import replace
from typing import Any

from lda_spark.corpus.prepare import build_vocabulary, corpus_of, read_documents, recipe_for
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.runs.finishing import finish
from lda_spark.runs.job import Job
from lda_spark.runs.metrics import clear_metrics, model_metrics, save_metrics
from lda_spark.runs.model_run import open_run
from lda_spark.runs.parent import Parent
from lda_spark.runs.word_lists import without_values, word_lists_of
from lda_spark.settings.groups import TRAIN, TRAIN_RESULT, request_of
from lda_spark.settings.keywords import takes
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import ModelSettings, SamplerSettings, SampleSettings
from lda_spark.training.plan import make_plan
from lda_spark.training.seeding import Seeds
from lda_spark.updating.alignment import aligned
from lda_spark.updating.lineage import Batch, Ledger


@takes(*TRAIN)
def train(documents: Any, **settings: Any) -> Model:
    """Fit a model to the documents, and write its folder if `output` is given.

    `documents` are a list of texts or of token lists, a pandas, polars, Arrow or Spark table, or a
    path. The settings are the flags of `lda-spark train`, such as `topics=20`. `stop_words` and
    `keep_words` may also be lists, `seed_words` a dict of lists, and `align_to` a `Model`.
    """
    with Job(settings, documents) as job:
        clear_metrics(job)
        model = _train(job, without_values(settings))
        save_metrics(job, model_metrics(model))
    return model


def _train(job: Job, settings: dict[str, Any]) -> Model:
    request = request_of(TRAIN_RESULT, settings)
    text, sampler = TextSettings.pick(settings), SamplerSettings.pick(settings)
    wanted, sample = ModelSettings.pick(settings), SampleSettings.pick(settings)
    earlier, word_lists = job.settings.get("align_to"), word_lists_of(job)
    parent = Parent.load(job, earlier, "--align-to") if earlier else None
    with open_run(job, request, parent) as run:
        require_topics_for(len(run.seed_words), wanted)
        recipe = recipe_for(run.documents, text, *word_lists)
        with read_documents(run.documents, recipe, sample, sampler.seed) as reading:
            if done := run.already_done(reading):
                return done
            corpus = corpus_of(reading, build_vocabulary(reading, text))
            seeds = Seeds.of(run.seed_words, range(len(run.seed_words)), corpus.vocabulary)
            model = run.fit(reading, corpus, make_plan(wanted, sampler, corpus.size), seeds)
            if parent:
                model = aligned(model, parent.model)
            model = finish(model, reading, run.documents, run.doc_topics, run.output)
        sizes = corpus.size.documents, corpus.size.tokens
        rows = reading.documents["read"], reading.documents["empty"]
        batch = Batch(
            request["batch_id"], reading.content_fingerprint, *sizes, None, model.model_id, *rows
        )
        ledger = Ledger().table_with(batch)
        return run.save(replace(model, tables={**model.tables, "ledger": ledger}))


def require_topics_for(seeded: int, wanted: ModelSettings) -> None:
    if wanted.topics != "auto" and seeded > wanted.topics:
        raise UserError(
            f"--seed-words names {seeded:,} topics, and --topics is {wanted.topics:,}. Raise it."
        )
