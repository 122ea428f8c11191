"""Compare definitions by their words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from alignprompt.matching.names.words import as_plain_words, normal_form
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology import Ontology
from alignprompt.ontology.arrays import row_products, scale_rows
from alignprompt.ontology.hierarchy import Floats, incidence

_WORD = re.compile(r"[^\W_]+")
_SHORTEST_TELLING = 30
"""In letters. A shorter text, such as "to be defined", is shared by chance."""
_MOST_READ = 500
"""Letters of one definition. What a thing is comes first, and notes on it after."""


def sharing_a_definition(source: Ontology, target: Ontology) -> Pairs:
    """Return the pairs that have the same definition, and each alone on its side."""
    if not (any(source.definitions) and any(target.definitions)):
        return Pairs.listed()
    sources, targets = _sole_holders(source), _sole_holders(target)
    return Pairs.listed((sources[text], targets[text]) for text in sources.keys() & targets.keys())


def _sole_holders(ontology: Ontology) -> dict[str, int]:
    holders: dict[str, int | None] = {}
    for number, definition in enumerate(ontology.definitions):
        if definition and len(definition) >= _SHORTEST_TELLING and not ontology.deprecated[number]:
            text = definition.casefold().rstrip(". ")
            holders[text] = None if text in holders else number
    return {text: number for text, number in holders.items() if number is not None}


@dataclass(frozen=True, eq=False)
class Definitions:
    """The definitions of some pairs. Each measure is NaN where a definition that it needs is missing."""

    source: Ontology
    target: Ontology
    pairs: Pairs

    @cached_property
    def likeness(self) -> Floats:
        """The cosine of the two definitions' words, weighted by rarity."""
        vectors = scale_rows(self._weighted)
        source_rows, target_rows = self._definition_rows
        cosine = row_products(vectors, source_rows, vectors, target_rows)
        return np.where((source_rows > 0) & (target_rows > 0), cosine, np.nan)

    @cached_property
    def names_mentioned(self) -> tuple[Floats, Floats]:
        """The share of the source's label that the target's label and definition hold, and the other way round."""
        labels, definitions = self._label_rows, self._definition_rows
        return self._held(labels[0], labels[1], definitions[1]), self._held(labels[1], labels[0], definitions[0])

    def _held(self, labels: np.ndarray, other_labels: np.ndarray, other_definitions: np.ndarray) -> Floats:
        rows = np.arange(len(labels))
        other_words = (self._weighted[other_labels] + self._weighted[other_definitions]).astype(bool)
        held = row_products(self._weighted, labels, other_words, rows)
        whole = self._weighted.sum(axis=1)[labels]
        return np.divide(held, whole, out=np.full(len(rows), np.nan), where=(other_definitions > 0) & (whole > 0))

    @cached_property
    def _texts(self) -> list[list[str]]:
        sides = (self.source, self.pairs.source.tolist()), (self.target, self.pairs.target.tolist())
        definitions = [[side.definitions[number] or "" for number in numbers] for side, numbers in sides]
        return [*definitions, *([side.names[number] for number in numbers] for side, numbers in sides)]

    @cached_property
    def _rows(self) -> dict[str, int]:
        """The empty text sorts first, and so has the row 0."""
        return {text: row for row, text in enumerate(sorted({"", *(text for texts in self._texts for text in texts)}))}

    @cached_property
    def _definition_rows(self) -> list[np.ndarray]:
        return [self._numbered(texts) for texts in self._texts[:2]]

    @cached_property
    def _label_rows(self) -> list[np.ndarray]:
        return [self._numbered(texts) for texts in self._texts[2:]]

    def _numbered(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([self._rows[text] for text in texts], dtype=np.int64)

    @cached_property
    def _weighted(self) -> sparse.csr_array:
        """For each text (row), its words with their rarity among these texts."""
        numbers: dict[str, int] = {}
        words = [_WORD.findall(as_plain_words(text[:_MOST_READ])) for text in self._rows]
        columns = [numbers.setdefault(normal_form(word), len(numbers)) for own in words for word in own]
        rows = np.repeat(np.arange(len(words)), list(map(len, words)))
        holds = incidence(rows, columns, (len(words), len(numbers)))
        return (holds @ sparse.diags_array(np.log((len(words) + 1) / holds.sum(axis=0)))).tocsr()
