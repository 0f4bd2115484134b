"""Writing a model for other tools."""

import logging
from typing import Any

from lda_spark.model.model import Model
from lda_spark.report.exports import arrays_npz, topics_csv
from lda_spark.runs.job import Job, ModelOrPath
from lda_spark.settings.groups import EXPORT
from lda_spark.settings.keywords import takes
from lda_spark.settings.report import ExportSettings, FileSettings
lazy from lda_spark.report.ldavis import ldavis_page

log = logging.getLogger(__name__)


@takes(*EXPORT)
def export(model: ModelOrPath, **settings: Any) -> None:
    """Write the model to one file, such as with `to="csv", output="topics.csv"`."""
    wanted, target = ExportSettings.pick(settings), FileSettings.pick(settings)
    with Job(settings) as job:
        loaded = job.model(model)
        file = job.output_file(target.output, target.overwrite)
        file.write(_contents(loaded, wanted))
        log.info("Wrote %s.", file.location)


def _contents(model: Model, wanted: ExportSettings) -> bytes:
    if wanted.to == "csv":
        return topics_csv(model, wanted.words)
    if wanted.to == "numpy":
        return arrays_npz(model)
    return ldavis_page(model)
