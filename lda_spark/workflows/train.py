"""Fitting a model to documents."""

import logging
from dataclasses import replace
from typing import Any

from pyspark.sql import DataFrame

from lda_spark.corpus.documents import select_documents
from lda_spark.corpus.prepare import build_vocabulary, open_corpus, read_documents, recipe_for
from lda_spark.model.model import Model
from lda_spark.settings.base import refuse_unknown
from lda_spark.settings.groups import TRAIN, TRAIN_RESULT
from lda_spark.settings.output import DocTopicsSettings, ModelFolderSettings, OutputSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import ModelSettings, RunSettings, SamplerSettings, SampleSettings
from lda_spark.store.digests import digest
from lda_spark.store.finished import MODEL
from lda_spark.store.model_folder import read_model, write_model
from lda_spark.training.plan import make_plan
from lda_spark.workflows.finishing import finish
from lda_spark.workflows.fitting import fit_corpus
from lda_spark.workflows.outputs import open_output, request_of
from lda_spark.workflows.phases import Phases

log = logging.getLogger(__name__)


def train(documents: DataFrame, **settings: Any) -> Model:
    """Fit a model to the documents, and write its folder if `output` is given.

    The settings are the flags of `lda-spark train`, such as `topics=20` or `text_column="body"`.
    """
    refuse_unknown(settings, *TRAIN)
    request = request_of([group.pick(settings) for group in TRAIN_RESULT])
    text, sampler = TextSettings.pick(settings), SamplerSettings.pick(settings)
    run, phases = RunSettings.pick(settings), Phases()
    selected = select_documents(documents, ColumnSettings.pick(settings))
    with (
        open_output(
            documents.sparkSession, OutputSettings.pick(settings), MODEL, request
        ) as output,
        read_documents(
            selected, recipe_for(selected, text), SampleSettings.pick(settings), sampler.seed
        ) as reading,
    ):
        fingerprint = digest(reading.fingerprint, reading.recipe.to_json())
        if output and (done := output.already_done(fingerprint)):
            log.info("%s already holds this model.", output.location)
            return read_model(done)
        with open_corpus(reading, build_vocabulary(reading, text)) as corpus:
            plan = make_plan(ModelSettings.pick(settings), sampler, corpus.size)
            fitted = fit_corpus(corpus, plan, run, output, phases)
            facts = {
                "settings": request,
                "fingerprint": fingerprint,
                "content_fingerprint": reading.content_fingerprint,
                "documents": reading.documents,
                "tokens": corpus.size.tokens,
                "kernel": plan.kernel,
                "notes": list(selected.notes),
                "warnings": [],
            }
            model = Model(fitted.topics, corpus.vocabulary, {"history": fitted.history}, facts)
            wants_doc_topics = ModelFolderSettings.pick(settings).doc_topics
            doc_topics = DocTopicsSettings.pick(settings) if wants_doc_topics else None
            model = finish(model, corpus, selected, doc_topics, output)
        phases.end("scoring")
        model = replace(model, facts={**model.facts, "seconds": phases.rounded()})
        if output:
            write_model(model, output)
    return model
