"""How well one word can stand for another: 0 for not at all, and 1 for the same word."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist, cpdist
from scipy import sparse

from alignprompt.matching.names.english import SHORTEST_ROOT, WordLinks, english, linked, suffixes
from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.names.plurals import is_listed
from alignprompt.matching.names.substitutions import Substitutions
from alignprompt.matching.numbering import WordNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.arrays import best_in_group, values_at
from alignprompt.ontology.hierarchy import Flags, Floats

# Only the order of these matters much: the trees learn what each is worth.
_FORM = 0.9
_TYPO = 0.85
_ENDING = 0.8
_SYNONYM = 0.7
_INITIAL = 0.4

_SHORTEST_FOREIGN_STEM = 5
_SHORT_ENDING, _LONG_ENDING = 2, 4
"""The most letters that may follow a shared stem, in the shorter word and in the longer: esophag-us, esophag-eal."""
_SHORTEST_MISSPELT = 5
"""In a shorter word, one other letter nearly always makes another word."""
_SOUND_START = 2
"""A typo spares a word's first letters; "ethyl" is not "methyl"."""


@dataclass(frozen=True, eq=False)
class WordLikeness:
    """Rates pairs of the lexicon's words by the ontologies' own synonyms, by general English, and by spelling."""

    lexicon: Lexicon
    substitutions: Substitutions

    @cached_property
    def stand_ins(self) -> sparse.csr_array:
        """For each word (row), the words that mean the same, however they are spelled."""
        from_english = self._forms.maximum(_SYNONYM * self._links(english().synonyms))
        return self.substitutions.interchangeable.maximum(from_english).tocsr()

    @cached_property
    def corrections(self) -> WordNumbers:
        """For each word, the likeliest word that it is a typo of; or else itself."""
        typos = self._typos_across_sides()
        words, others = np.concatenate([typos.source, typos.target]), np.concatenate([typos.target, typos.source])
        # Rarity is at most 1, so a word of the dictionary is always likelier than one that is not.
        likelihood = self._is_listed - self.lexicon.rarity
        best = best_in_group(words, likelihood[others])
        best = best[likelihood[others[best]] > likelihood[words[best]]]
        corrections = np.arange(len(self._words))
        corrections[words[best]] = others[best]
        return corrections

    def _typos_across_sides(self) -> Pairs:
        source_words, target_words = (self._by_start(words) for words in self.lexicon.class_words)
        found: list[tuple[int, int]] = []
        for start in source_words.keys() & target_words.keys():
            left, right = source_words[start], target_words[start]
            slips = cdist(self._words[left], self._words[right], scorer=OSA.distance, score_cutoff=1, dtype=np.uint8)
            rows, columns = np.nonzero(slips == 1)
            found += zip(left[rows].tolist(), right[columns].tolist(), strict=True)
        near = Pairs.listed(found)
        return near[self.are_typos(near.source, near.target)]

    def of(self, left: WordNumbers, right: WordNumbers) -> Floats:
        """Rate each pair of words."""
        return np.maximum(self.as_forms(left, right, np.ones(len(left), dtype=bool)), self.as_stand_ins(left, right))

    def as_stand_ins(self, left: WordNumbers, right: WordNumbers) -> Floats:
        """Rate each pair by whether the two mean the same."""
        return values_at(self.stand_ins, left, right)

    def as_forms(self, left: WordNumbers, right: WordNumbers, may_be_typos: Flags) -> Floats:
        """Rate each pair by whether the two are one word: as noun and adjective, misspelt, or cut to its initial."""
        distinct, pair_of = Pairs.with_places(left, right)
        left, right = distinct.source, distinct.target
        likeness = values_at(self._forms, left, right)
        # Spelling tells nothing unless the words start alike, and few do.
        same_initial = self._initials[left] == self._initials[right]
        rows = np.flatnonzero(same_initial & self._is_alphabetic[left] & self._is_alphabetic[right])
        likeness[rows] = np.maximum(likeness[rows], self._by_spelling(left[rows], right[rows]))
        typos = np.zeros(len(distinct))
        typos[rows] = _TYPO * self.are_typos(left[rows], right[rows])
        return np.maximum(likeness[pair_of], typos[pair_of] * may_be_typos)

    def are_typos(self, left: WordNumbers, right: WordNumbers) -> Flags:
        """Say where one word is the other misspelt. Two words of the dictionary never are."""
        shorter = np.minimum(self.lexicon.word_lengths[left], self.lexicon.word_lengths[right])
        slips = cpdist(self._words[left], self._words[right], scorer=OSA.distance)
        one_slip = (slips == 1) & (shorter >= _SHORTEST_MISSPELT)
        both_listed = self._is_listed[left] & self._is_listed[right]
        return one_slip & (self._shared_start(left, right) >= _SOUND_START) & ~both_listed

    def _by_spelling(self, left: WordNumbers, right: WordNumbers) -> Floats:
        is_initial = np.minimum(self.lexicon.word_lengths[left], self.lexicon.word_lengths[right]) == 1
        return np.select([self._differ_in_ending(left, right), is_initial], [_ENDING, _INITIAL])

    def _differ_in_ending(self, left: WordNumbers, right: WordNumbers) -> Flags:
        """English words must have endings that English pairs up. Others need a longer stem, and short endings."""
        lengths = self.lexicon.word_lengths[left], self.lexicon.word_lengths[right]
        stem = self._shared_start(left, right)
        have_short_endings = (np.minimum(*lengths) - stem <= _SHORT_ENDING) & (
            np.maximum(*lengths) - stem <= _LONG_ENDING
        )
        both_english = self._is_english[left] & self._is_english[right]
        found = have_short_endings & (stem >= _SHORTEST_FOREIGN_STEM) & ~both_english
        # Two nouns with one stem name different things: a photograph and a photographer.
        rows = np.flatnonzero((stem >= SHORTEST_ROOT) & ~(self._is_noun[left] & self._is_noun[right]))
        word_pairs = zip(self._words[left[rows]], self._words[right[rows]], strict=True)
        found[rows] |= np.array([suffixes(*words) in english().endings for words in word_pairs], dtype=bool)
        return found

    def _by_start(self, class_words: sparse.csr_array) -> dict[str, WordNumbers]:
        """Group one side's words by the letters that a typo spares."""
        groups = defaultdict(list)
        for number in np.unique(class_words.indices).tolist():
            if self._is_alphabetic[number]:
                groups[self._words[number][:_SOUND_START]].append(number)
        return {start: np.array(numbers) for start, numbers in groups.items()}

    def _shared_start(self, left: WordNumbers, right: WordNumbers) -> Floats:
        return cpdist(self._words[left], self._words[right], scorer=Prefix.similarity).astype(float)

    def _links(self, links: WordLinks) -> sparse.csr_array:
        numbers = self.lexicon.word_numbers
        found = Pairs.listed(
            (number, numbers[other])
            for word, number in numbers.items()
            if word in links
            for other in linked(links, word)
            if other in numbers
        )
        return found.matrix((len(numbers), len(numbers))).astype(float)

    @cached_property
    def _forms(self) -> sparse.csr_array:
        return _FORM * self._links(english().forms)

    @cached_property
    def _words(self) -> np.ndarray:
        return np.array(self.lexicon.words, dtype=object)

    @cached_property
    def _initials(self) -> np.ndarray:
        return np.array([ord(word[0]) for word in self.lexicon.words], dtype=np.int32)

    @cached_property
    def _is_alphabetic(self) -> Flags:
        return np.array([word[0].isalpha() and word[-1] != "'" for word in self.lexicon.words], dtype=bool)

    @cached_property
    def _is_english(self) -> Flags:
        return np.array([word in english().words for word in self.lexicon.words], dtype=bool)

    @cached_property
    def _is_listed(self) -> Flags:
        """Which words are in the dictionary of their language."""
        listed = self._is_english.copy()
        for number, language in self.lexicon.foreign_words.items():
            listed[number] |= is_listed(self.lexicon.words[number], language)
        return listed

    @cached_property
    def _is_noun(self) -> Flags:
        return np.array([word in english().nouns for word in self.lexicon.words], dtype=bool)
