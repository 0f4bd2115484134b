"""Print the documents of a topic, those most like one, or those for a query."""

from lda_spark.cli.inputs import Values, share
from lda_spark.cli.printing import print_lines
from lda_spark.settings.analysis import DocumentsSourceSettings
from lda_spark.settings.commands import ModelPathSettings
from lda_spark.settings.groups import DOCUMENTS
lazy from lda_spark.workflows.documents import documents

SETTINGS = (ModelPathSettings, *DOCUMENTS, DocumentsSourceSettings)
REQUIRED = ("model",)


def run(values: Values) -> None:
    source = DocumentsSourceSettings.pick(values) if values.get("input") else None
    print_lines(documents(values["model"], source, **share(values, DOCUMENTS)))
