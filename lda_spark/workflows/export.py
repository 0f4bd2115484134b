"""Writing a model for other tools."""

import logging
import os
from typing import Any

from lda_spark.model.model import Model
from lda_spark.report.exports import arrays_npz, topics_csv
from lda_spark.runs.loading import located, model_folder
from lda_spark.settings.commands import SessionSettings
from lda_spark.settings.groups import EXPORT
from lda_spark.settings.keywords import takes
from lda_spark.settings.report import ExportSettings, FileSettings
from lda_spark.store.model_folder import read_model
from lda_spark.store.single_file import SingleFile

log = logging.getLogger(__name__)


@takes(*EXPORT, SessionSettings)
def export(model: Model | str | os.PathLike[str], **settings: Any) -> None:
    """Write the model to one file, such as with `to="csv", output="topics.csv"`.

    Spark is started only to reach a path that isn't local.
    """
    wanted, target = ExportSettings.pick(settings), FileSettings.pick(settings)
    master = SessionSettings.pick(settings).master
    with located(target.output, master=master) as location:
        file = SingleFile(location, target.overwrite)
        if not isinstance(model, Model):
            with model_folder(os.fspath(model), master=master) as folder:
                model = read_model(folder)
        file.write(_contents(model, wanted))
        log.info("Wrote %s.", file.location)


def _contents(model: Model, wanted: ExportSettings) -> bytes:
    if wanted.to == "csv":
        return topics_csv(model, wanted.words)
    if wanted.to == "numpy":
        return arrays_npz(model)
    # Only this one needs scipy, which is slow to import.
    from lda_spark.report.ldavis import ldavis_page

    return ldavis_page(model)
