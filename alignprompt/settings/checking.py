"""Check values from Python or from a file against the types that are declared for them."""

import math
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

from alignprompt.errors import InputError, unknown_name
from alignprompt.settings.parts import Retriever, TextEncoder

Record = TypeVar("Record")
Place = str | os.PathLike[str]
"""What a message starts with: a file, and perhaps a table in it."""

_TYPE_NAMES: dict[object, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    Path: "a path",
    tuple[str, ...]: "text, or a list of texts",
    Mapping[str, float]: "a number for each name",
    str | TextEncoder: "a name, or an object with encode(texts)",
    Retriever: "an object with retrieve(source, target)",
}
_PARTS = (TextEncoder, Retriever)


def check_keys(keys: Iterable[str], known: Collection[str], where: Place) -> None:
    """Refuse an unknown key, and name the nearest right one."""
    for key in keys:
        if key not in known:
            raise InputError(f"{where}: {unknown_name('key', key, known)}")


@contextmanager
def errors_at(where: Place) -> Iterator[None]:
    """Put the place before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


def without_none(kind: Any) -> Any:
    """Return `X` for `X | None`, and any other type as it is."""
    return get_args(kind)[0] if isinstance(kind, UnionType) else kind


def converted(name: str, value: object, kind: Any) -> Any:
    """Return a setting's value as its type, or say what it should have been.

    >>> converted("threshold", "0.5", float | None), converted("root", "GO:1", tuple[str, ...])
    (0.5, ('GO:1',))
    """
    members = get_args(kind) if isinstance(kind, UnionType) else ()
    if value is None and NoneType in members:
        return None
    if any(member in _PARTS and _is_part(value, member) for member in members):
        return value
    plain = without_none(kind)
    try:
        return _convert(value, plain)
    except ValueError:
        wanted = _TYPE_NAMES.get(kind) or _TYPE_NAMES[plain]
        raise InputError(f"{name} must be {wanted}, not {value!r}") from None


def _is_part(value: object, protocol: type) -> bool:
    """A class has its objects' methods, but cannot stand for one."""
    return isinstance(value, protocol) and not isinstance(value, type)


def _convert(value: object, kind: Any) -> object:
    if kind in _PARTS:
        raise ValueError("nothing converts to such an object")
    if kind in (int, float) and isinstance(value, bool):
        raise ValueError("a truth value is no number")
    if kind is str and isinstance(value, os.PathLike):
        return os.fspath(value)
    if kind is Path and isinstance(value, Path):
        return value
    if get_origin(kind) is tuple and isinstance(value, str):
        return (value,) if value else ()
    if get_origin(kind) is Mapping and isinstance(value, Mapping):
        return {_convert(name, str): _convert(number, float) for name, number in value.items()}
    if get_origin(kind) is tuple and isinstance(value, tuple | list):
        return tuple(_convert(item, str) for item in value)
    # Most values have their type already, and pydantic is slow to import.
    if type(value) is not kind:
        value = _adapter(kind).validate_python(value)
    if isinstance(value, float) and math.isnan(value):
        raise ValueError("NaN is no number")
    return value


def build(kind: type[Record], values: Mapping[str, Any], where: Place) -> Record:
    """Return the dataclass that a file's values describe. An error names the place and the key."""
    from pydantic import ValidationError

    check_keys(values, [field.name for field in fields(kind)], where)  # type: ignore[arg-type]
    try:
        with errors_at(where):
            built: Record = _adapter(cast(type, kind)).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        found = "" if first["type"] == "missing" else f", not {first['input']!r}"
        raise InputError(f"{where}: {first['loc'][0]}: {first['msg'].lower()}{found}") from error
    return built


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
