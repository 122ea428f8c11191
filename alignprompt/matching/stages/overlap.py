"""How much the two ontologies overlap, and so how likely an entity is to have any counterpart at all.

Where nearly all have one, the best pair that is left is mostly right, though its names differ. Where few have one, it
is mostly a neighbour.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from alignprompt.matching.anchors import anchors_by_confidence
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.features import AGAINST, EITHER, FOR, Features
from alignprompt.matching.odds import to_log_odds
from alignprompt.matching.stages import meaning, names, statements, structure, wording
from alignprompt.matching.stages.stage import Selected, Stage, notable_steps
from alignprompt.ontology.entities import EntityKind
from alignprompt.ontology.hierarchy import Flags, Floats

_IMAGINED_UNMATCHED = 20
"""Counted in with the real entities, so that a few pairs in a short list prove no overlap."""
_TELLING_WORD = 0.3
"""The weight of a word that is in no large share of the names, and has no good stand-in."""
_SMALL_TASK = 300
"""Below this size, a smaller one is no reason to trust a look-alike more."""
_WEAKEST_RIVAL = 0.001


class Overlap(NamedTuple):
    """Figures for the task, repeated for each pair. Classes have their own, and so have all other entities."""

    of_smaller: Floats
    of_larger: Floats
    of_open: Floats
    paired_open: Floats


class Chances(Selected):
    """Some candidates, and the task that they are part of."""

    @cached_property
    def overlap(self) -> Overlap:
        """The overlap among the entities of each pair's sort."""
        are_classes = self.context.problem.source.kinds[self.candidates.pairs.source] == EntityKind.CLASS
        of_classes = self._overlap(are_classes, of_classes=True)
        of_others = self._overlap(~are_classes, of_classes=False)
        return Overlap(*(np.where(are_classes[self.rows], *both) for both in zip(of_classes, of_others, strict=True)))

    @cached_property
    def margins(self) -> tuple[Floats, Floats]:
        """The lead in log odds over the source's best other pair that is still free, and over the target's."""
        candidates, policy = self.candidates, self.context.policy
        can_rival = ~policy.rules_out(candidates.pairs, anchors_by_confidence(candidates)) & ~candidates.rejected
        rivals = policy.rivals(candidates.pairs, self._confidence * can_rival)
        for_source, for_target = (candidates.log_odds - to_log_odds(rival.clip(min=_WEAKEST_RIVAL)) for rival in rivals)
        return for_source[self.rows], for_target[self.rows]

    @cached_property
    def _confidence(self) -> Floats:
        return self.candidates.with_given(self.candidates.confidence)

    def _overlap(self, of_sort: Flags, *, of_classes: bool) -> tuple[float, float, float, float]:
        """Count the matches that names show, and add those that the confidences of the other entities promise."""
        pairs, anchors, confidence = self.candidates.pairs, self.context.anchors, self._confidence
        smaller, larger = self._sizes(of_classes)
        of_sort = of_sort & self.candidates.eligible
        anchored = (of_sort & pairs.among(anchors)).sum()
        # A pair of a taken entity is a rival too. If it is the best that an open entity has, that has no counterpart.
        is_best = of_sort & ~pairs.touching(anchors) & (confidence > np.maximum(*pairs.rivals(confidence * of_sort)))
        expected = confidence[is_best].sum()
        return (
            (anchored + expected) / smaller,
            (anchored + expected) / larger,
            expected / (smaller - anchored),
            is_best.sum() / (larger - anchored),
        )

    def _sizes(self, of_classes: bool) -> list[int]:
        """Return how many entities of a sort the smaller side has, and the larger."""
        sides = self.context.problem.source, self.context.problem.target
        of_sort = [side.matchable & ((side.kinds == EntityKind.CLASS) == of_classes) for side in sides]
        return sorted(int(flags.sum()) + _IMAGINED_UNMATCHED for flags in of_sort)


FEATURES = Features[Chances]()


@FEATURES.add(FOR)
def smaller_overlap(chances: Chances) -> Floats:
    """The share of the smaller side that is expected to match."""
    return chances.overlap.of_smaller


@FEATURES.add(FOR)
def larger_overlap(chances: Chances) -> Floats:
    """The share of the larger side that is expected to match."""
    return chances.overlap.of_larger


@FEATURES.add(FOR)
def open_overlap(chances: Chances) -> Floats:
    """The share that is expected to match, of the smaller side's entities that no name anchors."""
    return chances.overlap.of_open


@FEATURES.add(FOR)
def open_pairing(chances: Chances) -> Floats:
    """The share that are their best candidate's best, of the larger side's entities that no name anchors."""
    return chances.overlap.paired_open


@FEATURES.add(AGAINST)
def task_size(chances: Chances) -> Floats:
    """The logarithm of the larger side's size. Among many entities, some are alike by chance."""
    problem = chances.context.problem
    return np.full(len(chances.rows), np.log(max(len(problem.source), len(problem.target), _SMALL_TASK)))


@FEATURES.add(EITHER)
def between_schemas(chances: Chances) -> Flags:
    """Both sides have properties. Schemas' authors name things more freely than those of terminologies."""
    problem = chances.context.problem
    return np.full(len(chances.rows), all(len(side) > len(side.classes) for side in (problem.source, problem.target)))


@FEATURES.add(FOR)
def hierarchy_support(chances: Chances) -> Floats:
    """What the hierarchies added, where they had a say. It holds whatever the overlap is."""
    candidates = chances.candidates
    return np.where(np.isnan(candidates[structure.prior_log_odds]), np.nan, candidates.steps["structure"])[chances.rows]


@FEATURES.add(FOR)
def stated_support(chances: Chances) -> Floats:
    """What cross-references, instances and definitions added."""
    return chances.candidates.steps["statements"][chances.rows]


@FEATURES.add(FOR)
def schema_support(chances: Chances) -> Floats:
    """What domains, ranges and properties added."""
    return chances.candidates.steps["schema"][chances.rows]


@FEATURES.add(FOR)
def lesser_final_margin(chances: Chances) -> Floats:
    """The lead on all the evidence, for the entity that has the stronger rival."""
    return np.minimum(*chances.margins)


@FEATURES.add(FOR)
def greater_final_margin(chances: Chances) -> Floats:
    """The lead on all the evidence, for the entity that has the weaker rival."""
    return np.maximum(*chances.margins)


@FEATURES.add(EITHER)
def own_log_odds(chances: Chances) -> Floats:
    """The evidence on the pair itself."""
    return chances.candidates.log_odds[chances.rows]


def _select(context: Context, candidates: Candidates) -> Flags:
    """A shared name or a contradiction means the same on any task, and a cross-reference was weighed on this one."""
    is_settled = names.shares_a_full_name(candidates) | (candidates[wording.contradiction] > 0)
    is_settled |= candidates[statements.cross_reference] > 0
    # Two siblings that are left over, such as "skin tumour" and "breast tumour", are no match for being the last.
    is_settled |= (candidates[names.words_of_both] > _TELLING_WORD) & (candidates.log_odds < 0)
    return (candidates.plausible | candidates.by_meaning) & ~is_settled


STAGE = Stage(
    name="overlap",
    select=_select,
    examine=Chances,
    features=FEATURES,
    reads=[
        names.across_languages,
        meaning.meaning,
        meaning.distinctive_meaning,
        meaning.greater_strangeness,
        meaning.sketch_likeness,
        names.of_properties,
        names.label_is_related,
        meaning.lesser_meaning_margin,
        meaning.greater_meaning_margin,
        names.words_of_both,
        wording.typo,
        wording.added_modifier,
        wording.added_head,
        wording.replaced_word,
        structure.fellow_kinds,
    ],
    explain=notable_steps("overlap", "overlap of the ontologies"),
    tree_count=120,
    tree_depth=3,
)
