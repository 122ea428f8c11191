"""The phrases of a prompt: the shipped ones, with a user's laid over them."""

from typing import Any

from alignprompt.errors import InputError, unknown_name
from alignprompt.storage.files import read_toml
from alignprompt.storage.locations import TEMPLATES

TEXT = "$TEXT"

_OPEN_TABLES = {"confidence", "context", "equivalence", "languages"}
_HOLD_TEXT = {"label", "context", "extras"}


def read_wordings(path: str | None) -> dict[str, Any]:
    """Return the wordings, as phrases and tables of phrases."""
    wordings = read_toml(TEMPLATES / "wordings.toml")
    for key, value in (read_toml(path) if path else {}).items():
        if key not in wordings:
            raise InputError(f"{path}: {unknown_name('key', key, wordings)}")
        if not isinstance(wordings[key], dict):
            wordings[key] = _checked(value, key, path)
            continue
        if not isinstance(value, dict):
            raise InputError(f"{path}: {key} must be a table of named phrases, under [{key}]")
        for name, phrase in value.items():
            if key not in _OPEN_TABLES and name not in wordings[key]:
                raise InputError(f"{path}: [{key}]: {unknown_name('key', name, wordings[key])}")
            wordings[key][name] = _checked(phrase, f"{key}.{name}", path)
    return wordings


def choose(wordings: dict[str, Any], table: str, name: str) -> str:
    """Return one phrase of a table."""
    if name not in wordings[table]:
        raise InputError(unknown_name(table, name, wordings[table]))
    return str(wordings[table][name])


def _checked(phrase: object, key: str, path: str | None) -> str:
    if not isinstance(phrase, str):
        raise InputError(f"{path}: {key} must be text in quotes")
    phrase = phrase.replace("$SC", TEXT)  # The paper's name for a superclass.
    if phrase and key.partition(".")[0] in _HOLD_TEXT and TEXT not in phrase:
        raise InputError(f"{path}: {key} must hold {TEXT}, where the ontology's text goes")
    return phrase
