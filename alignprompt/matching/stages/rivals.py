"""How a pair stands among the others. The policy says which pairs are rivals."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from alignprompt.matching.anchors import anchors_by_confidence
from alignprompt.matching.candidates import PLAUSIBLE
from alignprompt.matching.features import AGAINST, FOR, Features
from alignprompt.matching.numbering import Changes
from alignprompt.matching.odds import to_log_odds
from alignprompt.matching.stages import names, statements, wording
from alignprompt.matching.stages.stage import Selected, Stage, plausible
from alignprompt.ontology.arrays import group_sum
from alignprompt.ontology.hierarchy import Flags, Floats

_AMPLE_LEADERS = 20
_FEWEST_OTHERS = 3
"""A change that fewer other pairs show is chance, and no habit."""
_MOSTLY = 0.5


class Habit(NamedTuple):
    """How the other pairs fare whose names differ in just the same way.

    Where one ontology writes "X" and the other "X tissue", such pairs are many, and each is the best that its
    classes have.
    """

    leaders: Floats
    share: Floats
    score: Floats


class Standing(Selected):
    """Some candidates, seen against all."""

    def margins(self, values: Floats) -> tuple[Floats, Floats]:
        """Return how far each pair lies ahead of its source's best other pair, and of its target's."""
        rivals = self.context.policy.rivals(self.candidates.pairs, values * self._can_rival)
        return (values - rivals[0])[self.rows], (values - rivals[1])[self.rows]

    @cached_property
    def confidence_margins(self) -> tuple[Floats, Floats]:
        """The margins of the confidence so far, in log odds. A rival counts as no weaker than the plausible."""
        rivals = self.context.policy.rivals(self.candidates.pairs, self._scores * self._can_rival)
        own = self.candidates.log_odds[self.rows]
        for_source, for_target = (own - to_log_odds(rival[self.rows].clip(min=PLAUSIBLE)) for rival in rivals)
        return for_source, for_target

    @cached_property
    def word_margins(self) -> tuple[Floats, Floats]:
        """The margins of the closest names' likeness."""
        return self.margins(self.candidates[names.words])

    @cached_property
    def label_habit(self) -> Habit:
        """The habit of the change between the labels."""
        lexicon, labels = self.context.lexicon, self.candidates.names.labels
        bags = lexicon.source.bag[labels.source], lexicon.target.bag[labels.target]
        return self._habit(self.context.likeness.substitutions.change(*bags))

    @cached_property
    def word_habit(self) -> Habit:
        """The habit of the closest names' unexplained words."""
        closest, substitutions = self.candidates.names.closest, self.context.likeness.substitutions
        as_shares = sparse.diags_array(1 / self.context.lexicon.rarity)
        from_source = substitutions.fingerprints(closest.source_unexplained @ as_shares > _MOSTLY)
        from_target = substitutions.fingerprints(closest.target_unexplained @ as_shares > _MOSTLY)
        return self._habit(from_source - from_target)

    @cached_property
    def _scores(self) -> Floats:
        return self.candidates.with_given(self.candidates.confidence)

    @cached_property
    def _can_rival(self) -> Flags:
        """A pair is no rival to others once the policy rules it out."""
        ruled_out = self.context.policy.rules_out(self.candidates.pairs, anchors_by_confidence(self.candidates))
        return ~ruled_out & ~self.candidates.rejected

    def _habit(self, changes: Changes) -> Habit:
        _, habit = np.unique(changes, return_inverse=True)
        leads = self._scores >= np.maximum(*self.context.policy.rivals(self.candidates.pairs, self._scores))

        def sum_of_others(values: Floats) -> Floats:
            return (group_sum(habit, values, len(habit))[habit] - values)[self.rows]

        others = sum_of_others(np.ones(len(habit)))
        leaders = sum_of_others(leads.astype(float))
        leaders_score = sum_of_others(self._scores * leads)
        figures = leaders.clip(max=_AMPLE_LEADERS), leaders / (others + 1), leaders_score / (others + 1)
        is_habit = (changes[self.rows] != 0) & (others >= _FEWEST_OTHERS)
        return Habit(*(np.where(is_habit, figure, np.nan) for figure in figures))


FEATURES = Features[Standing]()


@FEATURES.add(FOR)
def lesser_margin(standing: Standing) -> Floats:
    """The lead in confidence, for the class that has the stronger rival."""
    return np.minimum(*standing.confidence_margins)


@FEATURES.add(FOR)
def greater_margin(standing: Standing) -> Floats:
    """The lead in confidence, for the class that has the weaker rival."""
    return np.maximum(*standing.confidence_margins)


@FEATURES.add(FOR)
def lesser_word_margin(standing: Standing) -> Floats:
    """The lead in likeness of names, for the class that has the stronger rival."""
    return np.minimum(*standing.word_margins)


@FEATURES.add(FOR)
def greater_word_margin(standing: Standing) -> Floats:
    """The lead in likeness of names, for the class that has the weaker rival."""
    return np.maximum(*standing.word_margins)


@FEATURES.add(FOR)
def label_margin(standing: Standing) -> Floats:
    """The lesser lead in likeness of labels."""
    return np.minimum(*standing.margins(standing.candidates[names.label_words]))


@FEATURES.add(AGAINST)
def outdone_by_twin(standing: Standing) -> Flags:
    """A rival's labels are the very same, or more nearly so than these."""
    candidates = standing.candidates
    twinness = (candidates.twinness * ~candidates.rejected).astype(float)
    best_rival = np.maximum(*standing.context.policy.rivals(candidates.pairs, twinness))
    return (best_rival > twinness)[standing.rows]


@FEATURES.add(FOR)
def label_habit_leaders(standing: Standing) -> Floats:
    """The other pairs whose labels differ in this way, and that lead their rivals."""
    return standing.label_habit.leaders


@FEATURES.add(FOR)
def label_habit_share(standing: Standing) -> Floats:
    """The share that leads, of the pairs whose labels differ in this way."""
    return standing.label_habit.share


@FEATURES.add(FOR)
def label_habit_score(standing: Standing) -> Floats:
    """Their mean confidence, with 0 for those that do not lead."""
    return standing.label_habit.score


@FEATURES.add(FOR)
def word_habit_leaders(standing: Standing) -> Floats:
    """The other pairs that have these unexplained words, and that lead their rivals."""
    return standing.word_habit.leaders


@FEATURES.add(FOR)
def word_habit_share(standing: Standing) -> Floats:
    """The share that leads, of the pairs that have these unexplained words."""
    return standing.word_habit.share


@FEATURES.add(FOR)
def word_habit_score(standing: Standing) -> Floats:
    """Their mean confidence, with 0 for those that do not lead."""
    return standing.word_habit.score


STAGE = Stage(
    name="rivals",
    select=plausible,
    examine=Standing,
    features=FEATURES,
    reads=[*names.FEATURES, *wording.FEATURES, statements.cross_reference, statements.instance_share],
    tree_count=80,
    tree_depth=4,
)
