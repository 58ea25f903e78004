"""Settings are declared once, and reach ROS parameters, YAML and the command line from here.

    class FilterSettings(Settings, frozen=True):
        window: Annotated[int, Meta(description="Words to look back.", ge=1, le=50)] = 8

A field is a bool, int, float, str or Literal of strings, with a default and a description.
"""

import argparse
from collections.abc import Collection, Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
import msgspec.inspect
from msgspec import Meta

from pactref_ros.errors import UserError

Lang = Annotated[str, Meta(description="Language: de, en, or the path of a language file.")]
ModelFolder = Annotated[
    str, Meta(description="Folder made by `pactref train`; empty for the model that ships.")
]


def number(description: str, low: float, high: float) -> Meta:
    return Meta(description=description, ge=low, le=high)


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Base of every group of settings."""


S = TypeVar("S", bound=Settings)


class Setting(NamedTuple):
    name: str
    default: bool | int | float | str
    description: str
    minimum: float | None
    maximum: float | None
    choices: tuple[str, ...]


def describe(group: type[Settings]) -> list[Setting]:
    info: Any = msgspec.inspect.type_info(group)
    return [
        Setting(
            field.name,
            field.default,
            field.type.extra_json_schema["description"],
            getattr(field.type.type, "ge", None),
            getattr(field.type.type, "le", None),
            getattr(field.type.type, "values", ()),
        )
        for field in info.fields
    ]


def build(group: type[S], values: Mapping[str, object]) -> S:
    """Checked settings from typed values or from their text."""
    try:
        return msgspec.convert(dict(values), group, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(f"bad setting: {str(error).replace('$.', '')}") from None


def add_options(
    parser: argparse.ArgumentParser, group: type[Settings], only: Collection[str] | None = None
) -> None:
    for setting in describe(group):
        if only is not None and setting.name not in only:
            continue
        kind: dict[str, Any] = (
            {"action": argparse.BooleanOptionalAction}
            if isinstance(setting.default, bool)
            else {"type": type(setting.default), "choices": setting.choices or None}
        )
        shown = "" if setting.default == "" else f" Default: {setting.default}."
        parser.add_argument(
            "--" + setting.name.replace("_", "-"),
            default=setting.default,
            help=(setting.description + shown).replace("%", "%%"),
            **kind,
        )


def from_options(options: argparse.Namespace, group: type[S]) -> S:
    given = vars(options)
    return build(group, {name: given[name] for name in group.__struct_fields__ if name in given})
