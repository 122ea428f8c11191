"""The columns of a term list that hold names in one language, such as `label@de`."""

import re
from typing import NamedTuple

_PLAIN_CODES = (
    "ar bg bn ca cs cy da de el en es et eu fa fi fr ga he hi hr hu it ja ko lt lv nb nl nn pl pt ro ru sk sl sr sv "
    "sw ta th tr uk ur vi zh"
).replace(" ", "|")
"""These cannot be mistaken without an `@`. The codes `id` and `no` can, as in `term_id` and `term_no`."""
_SUBTAGS = r"(?:-[a-z0-9]{2,8})*"
_HEADER = re.compile(
    r"(?:(?P<label>(?:preferred[ _]|pref)?label|name|term)|synonyms?|alt[ _]?labels?)"
    rf"(?: ?@(?P<marked>[a-z]{{2,3}}{_SUBTAGS})|(?:[ _.:-]| ?\()(?P<plain>(?:{_PLAIN_CODES}){_SUBTAGS})\)?)",
    re.IGNORECASE,
)
_CELL = re.compile(r'[^\t,;|"\n]+')


class LanguageColumn(NamedTuple):
    """A column of labels, or else of synonyms."""

    header: str
    language: str
    holds_labels: bool


def language_columns(text: str) -> list[LanguageColumn]:
    """Return the cells of some lines that read as such a column's header.

    >>> [column.language for column in language_columns("term_id,label@id,Name (de),synonyms_pt-BR")]
    ['id', 'de', 'pt-br']
    """
    headers = filter(None, (_HEADER.fullmatch(cell.strip()) for cell in _CELL.findall(text)))
    return [LanguageColumn(own[0], (own["marked"] or own["plain"]).lower(), bool(own["label"])) for own in headers]
