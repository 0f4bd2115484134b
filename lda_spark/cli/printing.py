"""Printing results: summaries to stderr, topics and scores to stdout."""

import json
import re
import sys
from collections.abc import Iterable, Mapping

from lda_spark.cli.inputs import Values
from lda_spark.settings.analysis import id_as_text
from lda_spark.settings.commands import ListingSettings
lazy from lda_spark.model.listing import list_topics, summarise
lazy from lda_spark.model.model import Model

# JSON lets these stand, but they steer a terminal or break a line.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")


def print_model(model: Model, values: Values) -> None:
    print(summarise(model.manifest), file=sys.stderr)
    words, languages = ListingSettings.pick(values).words, model.vocabulary.recipe.languages
    print(list_topics(model.tables["topics"], model.names, words, languages))


def print_lines(lines: Iterable[Mapping[str, object]]) -> None:
    """As JSON Lines. Words stay readable where the output is UTF-8."""
    is_utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
    for line in lines:
        text = json.dumps(line, ensure_ascii=not is_utf8, default=id_as_text)
        print(_CONTROLS.sub(lambda control: json.dumps(control[0])[1:-1], text))


def print_metrics(metrics: Mapping[str, object]) -> None:
    print(json.dumps(metrics, indent=1))
