"""Read a list of names out of a model's text. A name is only ever text to search with."""

import json
import re
from contextlib import suppress

from alignprompt.prompts.parser import without_thoughts

# Anything longer is a sentence about the entity.
_MOST_CHARACTERS = 100
_MOST_WORDS = 12

_FINAL_ANSWER = re.compile(r"(?is)\A.*\bfinal answer\W*?:")
_FENCE = re.compile(r"```\w*")
_BULLET = re.compile(r"\A(?:[-*+\u2022]|\d{1,3}[.)])\s+")
_INTRODUCTION = re.compile(r"(?i)\A.*\b(?:names?|synonyms?|translations?|answer|called|are|is)\b[^:]*: ")
# A remark after a name. Brackets within one, as in "poly(A) tail", have no space before them.
_REMARK = re.compile(r" \(.*\)\Z| [-\u2013\u2014] .*")
_AROUND_A_NAME = " *_`\"'\u201c\u201d\u2018\u2019\u00ab\u00bb.,;\u3002"
_NO_NAME = re.compile(
    r"(?i)(?:none|n/a|unknown|yes|no|sure|certainly)\W*\Z"
    r"|(?:I|I'm|sorry|there (?:is|are)|here (?:is|are)|no other|note:|question:)(?!\w)(?![-.])"
)


def parse_names(text: str, *, cut_off: bool = False) -> list[str]:
    """Return the distinct names of a reply, in its order. Of one that was cut off, the last is dropped.

    >>> parse_names("Here are some:\\n1. **Eiche** (German)\\n2. Eichbaum\\n3. eiche")
    ['Eiche', 'Eichbaum']
    """
    text = _FENCE.sub("", _FINAL_ANSWER.sub("", without_thoughts(text))).lstrip()
    items = _items(text)
    names: dict[str, str] = {}
    for item in items[:-1] if cut_off else items:
        name = _without_decoration(item)
        if _is_a_name(name):
            names.setdefault(name.casefold(), name)
    return list(names.values())


def _items(text: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(text), list):
            return [item for item in listed if isinstance(item, str)]
    lines = text.split("\n")
    if len(text.strip().split("\n")) > 1:
        return lines
    # A comma may be part of a name, as in "oak, white", so one alone parts nothing.
    line = _INTRODUCTION.sub("", lines[0])
    return [*re.split(r"[;,] " if line.count(", ") > 1 else "; ", line), *lines[1:]]


def _without_decoration(item: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in item)
    name = _BULLET.sub("", " ".join(printable.split()))
    return _REMARK.sub("", name.strip(_AROUND_A_NAME)).strip(_AROUND_A_NAME)


def _is_a_name(text: str) -> bool:
    is_short = len(text) <= _MOST_CHARACTERS and len(text.split()) <= _MOST_WORDS
    has_a_letter = any(map(str.isalpha, text))
    return is_short and has_a_letter and not text.endswith((":", "?", "!")) and not _NO_NAME.match(text)
