"""Write one HTML page to explore a model's topics, which works offline."""

from lda_spark.cli.inputs import Values, input_documents, session, share
from lda_spark.model.manifest import Manifest
from lda_spark.settings.commands import ModelPathSettings, SessionSettings
from lda_spark.settings.groups import REPORT
from lda_spark.settings.report import ExcerptSourceSettings

SETTINGS = (ModelPathSettings, *REPORT, ExcerptSourceSettings, SessionSettings)
REQUIRED = ("model", "output")


def run(values: Values) -> None:
    from lda_spark.runs.loading import model_folder
    from lda_spark.workflows.report import input_columns, write_report

    settings = share(values, (*REPORT, SessionSettings))
    if not values.get("input"):
        write_report(values["model"], **settings)
        return
    with session(values) as spark, model_folder(values["model"], spark) as folder:
        columns = input_columns(Manifest.from_json(folder.manifest), settings)
        with input_documents({**values, **columns.model_dump()}) as documents:
            write_report(values["model"], documents, **settings)
