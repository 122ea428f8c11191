"""Read the plausible pairs' names closely, for what tells look-alikes apart."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.features import AGAINST, FOR, Features
from alignprompt.matching.names.contradictions import Difference, contradictions
from alignprompt.matching.names.english import english
from alignprompt.matching.names.property_names import go_opposite_ways
from alignprompt.matching.names.reading import Reading
from alignprompt.matching.names.word_alignment import WordAlignment
from alignprompt.matching.numbering import CandidateNumbers, WordNumbers
from alignprompt.matching.stages import names
from alignprompt.matching.stages.stage import Stage
from alignprompt.ontology.hierarchy import Flags, Floats


@dataclass(frozen=True, eq=False)
class Wording:
    """Each pair's closest names and its labels, side by side."""

    context: Context
    closest: list[Difference]
    labels: list[Difference]
    of_properties: Flags

    @classmethod
    def of(cls, context: Context, candidates: Candidates, rows: CandidateNumbers) -> Self:
        """Read the names of some candidates, each only once."""
        lexicon = context.lexicon
        read = cache(lexicon.read)
        compare = cache(lambda left, right: Difference(read(*left), read(*right)))

        def differences(aligned: WordAlignment) -> list[Difference]:
            lefts = lexicon.source.written(aligned.source[rows])
            rights = lexicon.target.written(aligned.target[rows])
            return list(map(compare, lefts, rights))

        of_properties = candidates[names.of_properties][rows] > 0
        return cls(context, differences(candidates.names.closest), differences(candidates.names.labels), of_properties)

    @cached_property
    def contradicts(self) -> Callable[[Difference], bool]:
        """Checks each two names once, for the labels are mostly the closest names too."""
        return cache(lambda difference: bool(contradictions(difference)))

    @cached_property
    def are_inverses(self) -> Flags:
        """Which pairs are properties whose names go opposite ways."""
        inverse = self.of_properties.copy()
        for row in np.flatnonzero(inverse).tolist():
            inverse[row] = go_opposite_ways(self.closest[row].left.words, self.closest[row].right.words)
        return inverse

    def each(self, measure: Callable[[Difference], float]) -> Floats:
        """Measure the closest names of each pair."""
        return np.array([measure(difference) for difference in self.closest], dtype=float)

    def numbered(self, pairs: dict[int, tuple[str, str]]) -> tuple[list[int], WordNumbers, WordNumbers]:
        """Turn a pair of words for some of the rows into those rows and the words' numbers."""
        numbers = self.context.lexicon.word_numbers
        rows = [row for row, (left, right) in pairs.items() if left in numbers and right in numbers]
        words = np.array([[numbers[word] for word in pairs[row]] for row in rows], dtype=np.int64).reshape(-1, 2)
        return rows, words[:, 0], words[:, 1]

    @cached_property
    def replaced_word(self) -> tuple[list[int], WordNumbers, WordNumbers]:
        """The rows whose closest names differ in just one word each, and those two words."""
        return self.numbered(
            {
                row: (difference.only_left[0], difference.only_right[0])
                for row, difference in enumerate(self.closest)
                if len(difference.only_left) == len(difference.only_right) == 1
            }
        )


FEATURES = Features[Wording]()


@FEATURES.add(AGAINST)
def contradiction(wording: Wording) -> Floats:
    """The closest names are opposites or inverses, or differ by a negation, a number, a symbol or their roles."""
    return np.maximum(wording.each(wording.contradicts), wording.are_inverses)


@FEATURES.add(AGAINST)
def label_contradiction(wording: Wording) -> Flags:
    """The labels contradict each other, whatever the synonyms say."""
    return np.array([wording.contradicts(difference) for difference in wording.labels])


@FEATURES.add(AGAINST)
def added_serial(wording: Wording) -> Floats:
    """One name has a number, letter or sign that the other lacks, as a subtype has."""
    return wording.each(lambda difference: any(difference.odd_serials))


@FEATURES.add(FOR)
def head_likeness(wording: Wording) -> Floats:
    """How well the two head nouns stand for each other."""
    likeness = wording.each(lambda difference: difference.left.head == difference.right.head)
    heads = {
        row: (wording.closest[row].left.head, wording.closest[row].right.head)
        for row in np.flatnonzero(likeness == 0).tolist()
    }
    rows, left, right = wording.numbered(heads)
    likeness[rows] = wording.context.likeness.of(left, right)
    return likeness


@FEATURES.add(AGAINST)
def adjective_for_noun(wording: Wording) -> Floats:
    """One head is an adjective and the other a noun, so one name is of a quality and the other of a thing."""
    nouns, adjectives = english().nouns, english().adjectives

    def differ_in_class(difference: Difference) -> bool:
        heads = {difference.left.head, difference.right.head}
        return len(heads) == 2 and bool(heads & nouns) and bool(heads & adjectives)

    return wording.each(differ_in_class)


@FEATURES.add(AGAINST)
def added_head(wording: Wording) -> Floats:
    """One name is the other with a new head noun, as "garden store" is "garden"."""
    return wording.each(lambda difference: any(side.head in added for side, added in _additions(difference)))


@FEATURES.add(AGAINST)
def added_modifier(wording: Wording) -> Floats:
    """One name is the other with more said of the same head, as "high blood pressure" is "blood pressure"."""
    return wording.each(lambda difference: any(side.head not in added for side, added in _additions(difference)))


@FEATURES.add(AGAINST)
def added_quality(wording: Wording) -> Floats:
    """One name adds a word that has an opposite, and so names only a part of the other's cases."""
    opposites = english().opposites
    return wording.each(lambda difference: any(opposites.keys() & added for _, added in _additions(difference)))


@FEATURES.add(FOR)
def typo(wording: Wording) -> Floats:
    """Where the names differ only in that one word is misspelt, its length. A short one may well be another word."""
    rows, left, right = wording.replaced_word
    lengths = np.zeros(len(wording.closest))
    word_lengths = wording.context.lexicon.word_lengths
    lengths[rows] = wording.context.likeness.are_typos(left, right) * np.minimum(
        word_lengths[left], word_lengths[right]
    )
    return lengths


@FEATURES.add(FOR)
def typo_rate(wording: Wording) -> Floats:
    """For such a pair, how common they are. Typed lists have many; in an edited ontology, most are other words."""
    has_typo = typo.measure(wording) > 0
    problem = wording.context.problem
    return np.where(has_typo, has_typo.sum() / min(len(problem.source), len(problem.target)), np.nan)


@FEATURES.add(AGAINST)
def replaced_word(wording: Wording) -> Floats:
    """Where the names differ in one word each, as siblings do, how unlike those two are."""
    rows, left, right = wording.replaced_word
    unlikeness = np.zeros(len(wording.closest))
    unlikeness[rows] = 1 - wording.context.likeness.of(left, right)
    return unlikeness


@FEATURES.add(AGAINST)
def replaced_quality(wording: Wording) -> Floats:
    """The same, where both are adjectives. Two that are not known to agree mostly exclude each other."""
    adjectives = english().adjectives
    are_adjectives = wording.each(
        lambda difference: adjectives.issuperset(difference.only_left + difference.only_right)
    )
    return replaced_word.measure(wording) * are_adjectives


@FEATURES.add(FOR)
def spelled_out(wording: Wording) -> Floats:
    """Where the names differ only in that one cuts some of the other's words to their initials, how many those are."""
    return wording.each(_initials)


def _initials(difference: Difference) -> int:
    """Initials with no word beside them could stand for anything."""
    short, long = sorted((difference.only_left, difference.only_right), key=len)
    shares_a_word = len(difference.left.content) > len(difference.only_left)
    return len(long) if shares_a_word and len(long) > 1 and short == ["".join(word[0] for word in long)] else 0


def _additions(difference: Difference) -> list[tuple[Reading, set[str]]]:
    """Return the longer name with the words that it adds, if it holds all of the other's."""
    if difference.only_left and not difference.only_right:
        return [(difference.left, set(difference.only_left))]
    if difference.only_right and not difference.only_left:
        return [(difference.right, set(difference.only_right))]
    return []


def _explain(context: Context, candidates: Candidates, rows: CandidateNumbers) -> list[str]:
    contradictory = rows[candidates[contradiction][rows] + candidates[label_contradiction][rows] > 0]
    wording = Wording.of(context, candidates, contradictory)
    reasons = {}
    for place, row in enumerate(contradictory.tolist()):
        of_names = contradictions(wording.closest[place]) + ["opposite directions"] * int(wording.are_inverses[place])
        subject, found = ("names", of_names) if of_names else ("labels", contradictions(wording.labels[place]))
        reasons[row] = f"{subject} against ({', '.join(found)})"
    return [reasons.get(row, "") for row in rows.tolist()]


STAGE = Stage(
    name="wording",
    select=lambda context, candidates: candidates.plausible | candidates.by_meaning | candidates.stated,
    examine=Wording.of,
    features=FEATURES,
    reads=names.FEATURES,
    explain=_explain,
    tree_count=100,
    tree_depth=4,
)
