"""The accepted prompts and answers that `check` compares with."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from alignprompt.errors import InputError
from alignprompt.models import Reply
from alignprompt.models.protocol import AnswerWord, Status
from alignprompt.settings.checking import build
from alignprompt.storage.files import read_text, write_file

FORMAT_VERSION = 2
"""Format 2 adds the fields that have defaults. A baseline that uses none of them is still written as format 1."""
_ADDED = {"answer_words", "relation", "second_order"}


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """The prompt and the reply of a question's second order."""

    prompt: str
    reply: str
    status: Status
    yes_probability: float | None
    answer_words: tuple[AnswerWord, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One question and its answer."""

    model: str
    levels: dict[str, Any]
    source: str
    target: str
    repeat: int
    match: bool
    prompt: str
    reply: str
    status: Status
    yes_probability: float | None
    outcome: str
    score: float
    answer_words: tuple[AnswerWord, ...] = ()
    relation: str | None = None
    second_order: Exchange | None = None

    @property
    def question(self) -> str:
        """What tells this entry from the others of its model."""
        return json.dumps([self.levels, self.source, self.target, self.repeat], sort_keys=True)

    @property
    def prompts(self) -> list[str]:
        """The prompt of each order."""
        return [own.prompt for own in (self, self.second_order) if own]

    @property
    def recorded(self) -> list[Reply]:
        """The reply of each order, to be read again."""
        orders = [own for own in (self, self.second_order) if own]
        return [
            Reply(own.reply, own.yes_probability, status=own.status, answer_words=own.answer_words) for own in orders
        ]

    @property
    def has_probabilities(self) -> bool:
        """Whether the model gave any."""
        return self.yes_probability is not None or bool(self.answer_words)


def read_baseline(path: Path) -> list[Entry]:
    """Read a baseline."""
    try:
        stored = json.loads(read_text(path))
        if stored["format"] > FORMAT_VERSION:
            raise InputError(f"{path}: written by a newer alignprompt (format {stored['format']}); upgrade")
        return [build(Entry, entry, path) for entry in stored["entries"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a baseline that `check --update` wrote ({error})") from error


def write_baseline(path: Path, entries: list[Entry]) -> None:
    """Write an entry a line, so that a diff shows which moved."""
    stored = [{key: value for key, value in asdict(own).items() if value or key not in _ADDED} for own in entries]
    version = FORMAT_VERSION if any(_ADDED & entry.keys() for entry in stored) else 1
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in stored)
    write_file(path, f'{{"format": {version}, "entries": [\n{lines}\n]}}\n')
