"""A name read closely: its words in order, and the part that each plays."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

from alignprompt.matching.names.compounds import Compounds, split_compounds
from alignprompt.matching.names.grammar import Grammar, grammar_of
from alignprompt.matching.names.words import Words, content_words, is_serial, words_of
from alignprompt.ontology.languages import ENGLISH

_HYPHENATED = re.compile(r"\b(?=([A-Za-z]{3,})-([a-z]{3,})\b)")


class Marker(NamedTuple):
    """A run of serial words, or a negation, with the words on either side of it."""

    words: Words
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Reading:
    """A name as written, and all its words."""

    text: str
    words: Words
    language: str = ENGLISH

    @classmethod
    def of(cls, text: str, compounds: Compounds, language: str = ENGLISH) -> Self:
        """Read a name."""
        return cls(text, split_compounds(words_of(text, language), compounds), language)

    @property
    def grammar(self) -> Grammar:
        """The small words of the name's language."""
        return grammar_of(self.language)

    @cached_property
    def content(self) -> Words:
        """The words without the function words."""
        return content_words(self.words, self.language)

    @property
    def is_negated(self) -> bool:
        """Whether the name has a word such as "non" or "without"."""
        return not self.grammar.negations.isdisjoint(self.content)

    @property
    def is_plain_compound(self) -> bool:
        """Whether the words just stand in a row, with no link word, comma or slash among them."""
        return self.words == self.content and "/" not in self.text

    @cached_property
    def head(self) -> str:
        """The noun that says what sort of thing is named: the last plain word of the first phrase, if any.

        In languages such as French, it is the first.

        >>> [Reading.of(text, {}).head for text in ("garden store", "store of gardens", "palate, cleft, type 2")]
        ['store', 'store', 'palate']
        """
        grammar = self.grammar
        head = ""
        for place, word in enumerate(self.words):
            if word in grammar.phrase_ends and head and not self._is_inside_a_modifier(place):
                break
            if word in self.content and not is_serial(word) and not self._counts(place):
                head = word
                if grammar.head_comes_first:
                    break
        return head

    @cached_property
    def markers(self) -> list[Marker]:
        """The numbers, letters, signs and negations, each with what it may belong to."""
        runs = [(marks, tuple(run)) for marks, run in groupby(self.content, self._is_marker)]
        markers = []
        for place, (marks, run) in enumerate(runs):
            if marks:
                before = runs[place - 1][1][-1] if place > 0 else None
                after = runs[place + 1][1][0] if place + 1 < len(runs) else None
                markers.append(Marker(run, before, after))
        return markers

    @cached_property
    def hyphenated(self) -> set[tuple[str, str]]:
        """The pairs of words that a hyphen joins, where the second is in lower case."""
        return {(first.lower(), second) for first, second in _HYPHENATED.findall(self.text)}

    def sides_of(self, link: str) -> tuple[set[str], set[str]]:
        """Return the content words that stand only before a link word, and those that stand only after it."""
        place = self.words.index(link)
        before = set(content_words(self.words[:place], self.language))
        after = set(content_words(self.words[place + 1 :], self.language))
        return before - after, after - before

    def _counts(self, place: int) -> bool:
        following = self.words[place + 1 : place + 2]
        return self.words[place] in self.grammar.counters and bool(following) and is_serial(following[0])

    def _is_inside_a_modifier(self, place: int) -> bool:
        """In "left-to-right shunt", the hyphens keep the phrase open."""
        return f"-{self.words[place]}-" in self.text

    def _is_marker(self, word: str) -> bool:
        return is_serial(word) or word in self.grammar.negations
