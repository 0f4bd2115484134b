"""Writing a model's report."""

import logging
from collections.abc import Mapping
from typing import Any

from lda_spark.corpus.documents import Documents
from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model
from lda_spark.report.contents import page_contents
from lda_spark.report.excerpts import TypicalDocument, typical_documents
from lda_spark.report.page import report_page
from lda_spark.report.topic_map import require_drawable
from lda_spark.report.typical_texts import typical_texts
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.runs.trends import topic_trends
from lda_spark.settings.groups import REPORT
from lda_spark.settings.keywords import takes
from lda_spark.settings.report import ExcerptColumnSettings, FileSettings, ReportSettings
from lda_spark.settings.source import ColumnSettings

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
        columns = input_columns(model.manifest, settings)
        selected = None if documents is None else job.documents(columns)
        file = job.output_file(target.output, target.overwrite)
        trends = topic_trends(job, model, folder, columns, wanted.by) if wanted.trends else []
        texts = None if selected is None else _typical_texts(model, selected)
        page = report_page(page_contents(model, wanted.title, trends, texts))
        file.write(page)
        log.info("Wrote %s (%.1f MB).", file.location, len(page) / 1e6)


def input_columns(manifest: Manifest, settings: Mapping[str, Any]) -> ColumnSettings:
    """The columns that were named, and for the rest those that the model was trained on."""
    named = ExcerptColumnSettings.pick(settings).model_dump(exclude_defaults=True)
    names_content = named.keys() & {"text_column", "tokens_column"}
    inherited = ["id_column"] if names_content else ExcerptColumnSettings.model_fields
    trained = manifest.settings
    return ColumnSettings(**{name: trained[name] for name in inherited if name in trained} | named)


def _typical_texts(model: Model, documents: Documents) -> dict[TypicalDocument, str]:
    texts = typical_texts(documents, model)
    typical = len(typical_documents(model))
    log.info("The page holds excerpts of %d documents.", len(texts))
    if len(texts) < typical:
        log.warning(
            "%d of the %d typical documents aren't in the input, or have other text there.",
            typical - len(texts),
            typical,
        )
    return texts
