"""Flags and a TOML file, both made from the groups of settings, as one mapping of values."""

import argparse
import tomllib
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn, get_origin

from pydantic.fields import FieldInfo

from lda_spark.errors import UserError
from lda_spark.settings.base import flag
from lda_spark.store.guard import require_apart
from lda_spark.store.locations import LocalLocation
from lda_spark.version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(names: Sequence[str], arguments: Sequence[str]) -> tuple[ModuleType, dict[str, Any]]:
    """The command, and the values that were given for it, all checked."""
    commands = {name: import_module(f"lda_spark.cli.{name}") for name in names}
    parser = _Parser(prog="lda-spark", description="Topic modelling, on a laptop or on Spark.")
    parser.add_argument("--version", action="version", version=__version__)
    parsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in commands.items():
        options = parsers.add_parser(
            name,
            help=command.__doc__,
            description=command.__doc__,
            usage=" ".join(
                ["%(prog)s", *(f"{flag(n)} {n.upper()}" for n in command.REQUIRED), "[options]"]
            ),
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        for setting, field in fields_of(command).items():
            _add_option(options, setting, field)
        options.add_argument("--config", metavar="FILE", help="A TOML file of these flags' values.")

    flags = vars(parser.parse_args(arguments))
    name = flags.pop("command")
    path = flags.pop("config", None)
    values, command = (_read_config(path, name, commands) if path else {}) | flags, commands[name]
    if path and isinstance(output := values.get("output"), str) and values.get("overwrite"):
        require_apart(LocalLocation(output), [path])
    for setting in command.REQUIRED:
        if setting not in values:
            raise UserError(f"{flag(setting)} is required. See `lda-spark {name} --help`.")
    for group in command.SETTINGS:
        group.pick(values)
    return command, values


def fields_of(command: ModuleType) -> dict[str, FieldInfo]:
    return {name: field for group in command.SETTINGS for name, field in group.model_fields.items()}


def help_of(field: FieldInfo) -> str:
    default = field.default
    shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
    has_default = (
        not field.is_required() and shown not in (None, "") and field.annotation is not bool
    )
    return " ".join((field.description or "").split()) + f" Default: {shown}." * has_default


def _add_option(parser: argparse.ArgumentParser, name: str, field: FieldInfo) -> None:
    kind: dict[str, Any] = {"metavar": "VALUE"}
    if field.annotation is bool:
        kind = {"action": argparse.BooleanOptionalAction}
    elif get_origin(field.annotation) is tuple:
        kind |= {"action": "extend", "nargs": "+"}
    parser.add_argument(flag(name), help=help_of(field).replace("%", "%%"), **kind)


def _read_config(path: str, name: str, commands: Mapping[str, ModuleType]) -> dict[str, Any]:
    """Keys at the top are for every command that has them, and those under [train] for train."""
    try:
        config = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"--config: {path} can't be read as UTF-8 TOML: {error}.") from None
    own = {key: config.pop(key) for key in commands if isinstance(config.get(key), dict)}.get(
        name, {}
    )
    fields = fields_of(commands[name])
    anywhere = {setting for command in commands.values() for setting in fields_of(command)}
    values = {}
    for table, known in ((config, anywhere), (own, fields)):
        for key, value in table.items():
            setting = key.replace("-", "_")
            if setting.startswith("no_") and isinstance(value, bool):
                setting, value = setting.removeprefix("no_"), not value
            if setting not in known:
                raise UserError(f"--config: {path} has an unknown setting, {key!r}.")
            if setting in fields:
                values[setting] = value
    return values
