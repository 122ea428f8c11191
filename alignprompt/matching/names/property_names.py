"""English names of properties. An auxiliary verb says nothing in them, but a last link word says which way they go."""

import re

from alignprompt.matching.names.words import Words, as_plain_words, content_words

_AUXILIARIES = re.compile(r"(?i)(?:has|have|had|is|are|was|were)(?: been)?(?: an?| the)? (?=\S)")
_LINKS = frozenset({"of", "by", "for", "in", "to", "on", "at"})
_TURNING_LINKS = frozenset({"of", "by", "for"})
"""At the end of a name, these make it the inverse of the name without them: "part of", "owned by", "venue for"."""


def without_auxiliaries(name: str) -> str | None:
    """Return the rest of a name that starts with an auxiliary verb.

    >>> [without_auxiliaries(name) for name in ("hasAnOwner", "is part of", "island")]
    ['Owner', 'part of', None]
    """
    plain = as_plain_words(name)
    start = _AUXILIARIES.match(plain)
    return plain[start.end() :] if start else None


def with_direction(words: Words) -> Words:
    """Return the content words, and any link word that comes last.

    >>> with_direction(("date", "of", "birth")), with_direction(("part", "of"))
    (('date', 'birth'), ('part', 'of'))
    """
    ends_in_link = len(words) > 1 and words[-1] in _LINKS
    return (*content_words(words[:-1]), words[-1]) if ends_in_link else content_words(words)


def go_opposite_ways(left: Words, right: Words) -> bool:
    """Say whether only one of two names ends in a link word that turns it round.

    >>> go_opposite_ways(("has", "part"), ("part", "of")), go_opposite_ways(("member", "of"), ("member", "of", "club"))
    (True, False)
    """
    return _is_turned_against(left, right) or _is_turned_against(right, left)


def _is_turned_against(own: Words, other: Words) -> bool:
    if not own or own[-1] not in _TURNING_LINKS:
        return False
    # "Owned by" goes the way of "has owner", and "owner of" that of "owns". Only a shared last word is a sure sign.
    return own[-1] not in other and (own[-2:-1] == other[-1:] or (own[-1] == "by") != _names_an_agent(other))


def _names_an_agent(words: Words) -> bool:
    return bool(words) and words[-1].endswith(("er", "or"))
