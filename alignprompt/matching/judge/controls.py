"""Control questions: pairs whose answer is known without a reference, and that look like the unsure ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from alignprompt.matching.context import Context
from alignprompt.matching.names.comparison import full_name_pairs, trigram_similarity
from alignprompt.matching.names.kinds import Kind
from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.numbering import NameNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.arrays import best_in_group
from alignprompt.ontology.hierarchy import Flags, Floats

_MATCHES_CONSIDERED = 1_000
_RELATIVES_CONSIDERED = 40
"""These two are ample to find a hundred good controls, and keep the work small."""
TYPICAL_SIMILARITY = 0.7
"""About how alike in spelling the names of an unsure pair are."""
_GAP_WEIGHT = 3
"""A control that spelling can solve misleads, so that counts for more than being untypical."""


class Question(NamedTuple):
    """Two entities to ask about, each under its own names or under one alias."""

    source: int
    target: int
    aliases: tuple[str | None, str | None] = (None, None)


@dataclass(frozen=True)
class Controls:
    """As many matches as non-matches. Only the first `hard` matches are asked under differing names."""

    matches: list[Question]
    others: list[Question]
    hard: int

    @property
    def questions(self) -> list[Question]:
        """The matches, then the non-matches."""
        return self.matches + self.others


def choose_controls(context: Context, sure: Pairs, count: int) -> Controls:
    """Take sure matches under names that differ, each with a parent, child or sibling as its non-match.

    A non-match is picked to be as close in spelling as its match. A model then earns trust only for what it knows
    beyond the spelling, which the scorer has counted already.
    """
    lexicon, rng = context.lexicon, np.random.default_rng(0)
    sure = context.problem.of_like_kinds(sure)
    named = sure[lexicon.source.has_name[sure.source] & lexicon.target.has_name[sure.target]]
    matches = named[np.sort(rng.permutation(len(named))[:_MATCHES_CONSIDERED])]
    source_names, target_names = _differing_names(lexicon, matches)
    similarity = trigram_similarity(lexicon, source_names, target_names)

    decoys = _decoys(context, matches, named, rng)
    decoy_names = lexicon.target.label[decoys.target]
    gap = np.abs(trigram_similarity(lexicon, source_names[decoys.source], decoy_names) - similarity[decoys.source])
    closest = best_in_group(decoys.source, -gap)
    match = decoys.source[closest]

    easy = _have_same_words(lexicon, source_names[match], target_names[match])
    best = np.lexsort((_misfit(gap[closest], similarity[match]), easy))[:count]
    return Controls(
        matches=_questions(lexicon, source_names[match[best]], target_names[match[best]]),
        others=_questions(lexicon, source_names[match[best]], decoy_names[closest[best]]),
        hard=int((~easy[best]).sum()),
    )


def _misfit(gap: Floats, similarity: Floats) -> Floats:
    """Say how badly each control mimics an unsure pair. The gap is between its match's and its non-match's spelling.

    >>> _misfit(np.array([0.0, 0.1, 0.0]), np.array([0.7, 0.7, 0.2])).round(2).tolist()
    [0.0, 0.3, 0.5]
    """
    return np.asarray(_GAP_WEIGHT * gap + np.abs(similarity - TYPICAL_SIMILARITY))


def _differing_names(lexicon: Lexicon, matches: Pairs) -> tuple[NameNumbers, NameNumbers]:
    """Pick two names of each match: its own and not lent ones, that differ, and are as alike as an unsure pair's."""
    match, left, right = full_name_pairs(lexicon, matches)
    lent = np.maximum(lexicon.source.kind[left], lexicon.target.kind[right]) == Kind.LENT
    same = _have_same_words(lexicon, left, right)
    untypical = np.abs(trigram_similarity(lexicon, left, right) - TYPICAL_SIMILARITY)
    # Each term outweighs all the later ones.
    best = best_in_group(match, -(2 * lent + same + untypical))
    return left[best], right[best]


def _decoys(context: Context, matches: Pairs, all_matches: Pairs, rng: np.random.Generator) -> Pairs:
    """Pair each match, by its place, with its target's relatives. With none, matched ones of its kind stand in."""
    _, hierarchy = context.hierarchies
    kinds = context.problem.target.kinds
    matched_kinds = kinds[all_matches.target]
    stand_ins = {kind: all_matches.target[matched_kinds == kind] for kind in set(matched_kinds.tolist())}
    decoys = Pairs.listed(
        (place, other)
        for place, target in enumerate(matches.target.tolist())
        for other in hierarchy.relatives(target, _RELATIVES_CONSIDERED)
        or rng.choice(stand_ins[kinds[target]], _RELATIVES_CONSIDERED).tolist()
    )
    may_match = Pairs(matches.source[decoys.source], decoys.target).among(context.sharing_words | all_matches)
    same_kind = kinds[decoys.target] == kinds[matches.target[decoys.source]]
    return decoys[~may_match & same_kind & context.lexicon.target.has_name[decoys.target]]


def _have_same_words(lexicon: Lexicon, source_names: NameNumbers, target_names: NameNumbers) -> Flags:
    return np.asarray(lexicon.source.bag[source_names] == lexicon.target.bag[target_names])


def _questions(lexicon: Lexicon, source_names: NameNumbers, target_names: NameNumbers) -> list[Question]:
    source, target = lexicon.source, lexicon.target
    return [
        Question(int(source.owner[left]), int(target.owner[right]), (source.text[left], target.text[right]))
        for left, right in zip(source_names.tolist(), target_names.tolist(), strict=True)
    ]
