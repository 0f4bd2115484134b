"""Writing a model's report."""

import logging
import os
from collections.abc import Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from lda_spark.errors import UserError
from lda_spark.model.manifest import Manifest
from lda_spark.model.model import Model
from lda_spark.report.contents import page_contents
from lda_spark.report.excerpts import TypicalDocument, typical_documents
from lda_spark.report.page import report_page
from lda_spark.report.topic_map import require_drawable
from lda_spark.report.trends import Trend
from lda_spark.runs.loading import located, model_folder
from lda_spark.settings.commands import SessionSettings
from lda_spark.settings.groups import REPORT
from lda_spark.settings.keywords import takes
from lda_spark.settings.report import ExcerptColumnSettings, FileSettings, ReportSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.model_folder import read_model
from lda_spark.store.single_file import SingleFile

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

log = logging.getLogger(__name__)


@takes(*REPORT, SessionSettings)
def write_report(
    model: Model | str | os.PathLike[str], documents: DataFrame | None = None, **settings: Any
) -> None:
    """Write one HTML page to `output`. With the model's documents, it holds excerpts of some.

    Shares by column come from the doc_topics of the model's folder, or else from the documents.
    Spark is started only for those, or to reach a path that isn't local.
    """
    wanted, target = ReportSettings.pick(settings), FileSettings.pick(settings)
    master = SessionSettings.pick(settings).master
    spark = None if documents is None else documents.sparkSession
    with ExitStack() as opened:
        location = opened.enter_context(located(target.output, spark, master))
        file, folder = SingleFile(location, target.overwrite), None
        if not isinstance(model, Model):
            folder = opened.enter_context(model_folder(os.fspath(model), spark, master))
            model = read_model(folder)
        require_drawable(model)
        columns = input_columns(model.manifest, settings)
        trends: list[Trend] = []
        kept = model.manifest.settings.get("keep_columns")
        if wanted.trends and (wanted.by or kept):
            if not find_spec("pyspark"):
                raise UserError("Shares by column need Spark. Install it, or add --no-trends.")
            from lda_spark.workflows.trends import topic_trends

            trends = topic_trends(model, folder, documents, columns, wanted.by, master)
        texts = None if documents is None else _typical_texts(model, documents, columns)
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


def _typical_texts(
    model: Model, documents: DataFrame, columns: ColumnSettings
) -> dict[TypicalDocument, str]:
    from lda_spark.corpus.documents import select_documents
    from lda_spark.corpus.excerpts import typical_texts

    texts = typical_texts(select_documents(documents, columns), model)
    typical = len(typical_documents(model))
    log.info("The page holds excerpts of %d documents.", len(texts))
    if len(texts) < typical:
        log.warning(
            "%d of the %d typical documents aren't in the input, or have other text there.",
            typical - len(texts),
            typical,
        )
    return texts
