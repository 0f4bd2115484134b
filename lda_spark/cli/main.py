"""The command line: parse, run, and turn failures into exit statuses."""

import io
import logging
import sys
import traceback
from collections.abc import Sequence
from typing import Any

from lda_spark.cli.arguments import parse
from lda_spark.cli.process import Terminated, ending_tidily, spare_collections, spare_pandas
from lda_spark.credentials import without_credentials
from lda_spark.errors import GateError, UserError, find_user_error
from lda_spark.settings.source import SourceSettings

# Each is a module of this package with a docstring, `SETTINGS`, `REQUIRED` and `run`.
COMMANDS = (
    "train",
    "topics",
    "infer",
    "evaluate",
    "select",
    "generate",
    "update",
    "publish",
    "name",
    "edit",
    "documents",
    "effects",
    "explain",
    "report",
    "export",
)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        spare_collections()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A locale that lacks a word mustn't fail a run.
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("lda_spark")
    handler, level = logging.StreamHandler(), log.level
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    handler.addFilter(lambda record: not hasattr(record, "in_summary"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    values: dict[str, Any] = {}
    try:
        command, values = parse(COMMANDS, sys.argv[1:] if arguments is None else arguments)
        with ending_tidily():
            if arguments is None:
                spare_pandas()
            command.run(values)
    except GateError as error:
        return _fail(error, 3)
    except UserError as error:
        return _fail(error, 2)
    except Terminated:
        return _fail("Terminated.", 143)
    except KeyboardInterrupt:
        return _fail("Interrupted.", 130)
    except OSError as error:
        return _fail(error, 1)
    except Exception as error:
        if mistake := find_user_error(error):
            return _fail(mistake, 2)
        options = SourceSettings.pick(values).options if "read_option" in values else {}
        return _fail(without_credentials(traceback.format_exc(), options.items()), 1)
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


def _fail(message: object, status: int) -> int:
    print(without_credentials(f"lda-spark: {message}"), file=sys.stderr)
    return status
