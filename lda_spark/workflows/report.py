"""Writing a model's report."""

import logging
from dataclasses import replace
from typing import Any

from lda_spark.analysis.texts import Texts, find_texts
from lda_spark.corpus.documents import Documents
from lda_spark.model.model import Model
from lda_spark.report.contents import page_contents, typical_documents
from lda_spark.report.page import report_page
from lda_spark.report.topic_map import require_drawable
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.trends import topic_trends
from lda_spark.scoring.doc_topics import score_documents
from lda_spark.scoring.staging import survey
from lda_spark.scoring.typical import with_typical_documents
from lda_spark.settings.groups import REPORT
from lda_spark.settings.keywords import takes
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.settings.report import FileSettings, ReportSettings

log = logging.getLogger(__name__)


@takes(*REPORT)
def write_report(model: ModelOrPath, documents: Any = None, **settings: Any) -> None:
    """Write one HTML page to `output`. With the model's documents, it holds excerpts of some.

    Shares by column come from the doc_topics of the model's folder, or else from the documents.
    """
    wanted, target = ReportSettings.pick(settings), FileSettings.pick(settings)
    with Job(settings, documents) as job:
        model, folder = job.model_and_folder(model)
        require_drawable(model)
        selected = None
        if documents is not None:
            job.use_columns_of(model)
            selected = job.documents()
        file = job.output_file(target.output, target.overwrite)
        trends = topic_trends(job, model, folder, wanted.by) if wanted.trends else []
        texts = None
        if selected is not None:
            model = model if typical_documents(model) else _with_typical_of(model, selected)
            texts = _typical_texts(model, selected)
        page = report_page(page_contents(model, wanted.title, trends, texts))
        file.write(page)
        log.info("Wrote %s (%.1f MB).", file.location, len(page) / 1e6)


def _with_typical_of(model: Model, documents: Documents) -> Model:
    """For a model that knows no document's weights, and so can't find one again."""
    typical = survey(score_documents(documents, model, DocTopicsSettings(top_topics=1))).typical
    topics = model.tables["topics"].drop_columns(["typical_documents", "typical_weights"])
    tables = {**model.tables, "topics": with_typical_documents(topics, typical)}
    return replace(model, tables=tables)


def _typical_texts(model: Model, documents: Documents) -> Texts:
    wanted = typical_documents(model)
    texts, typical = find_texts(documents, model, wanted), len(wanted)
    log.info("The page holds excerpts of %d documents.", len(texts))
    if len(texts) < typical:
        log.warning(
            "%d of the %d typical documents aren't in the input, or have other text there.",
            typical - len(texts),
            typical,
        )
    return texts
