"""The ways in which a judge might answer, and how likely each is, given its answers.

A profile gives the log odds of a yes: a bias, a pull of the pair's looks, and half its skill, which is added for a
match and taken away for a non-match. Nobody knows which pairs are matches, but each has its prior. So each profile
gives the answers a likelihood, as in Dawid and Skene's (1979) model of observers. Averaging over a grid of profiles
keeps the doubt that a dozen answers leave, which a single best fit would hide.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from alignprompt.matching.judge.looks import LOOK_COUNT, Looks
from alignprompt.matching.odds import from_log_odds
from alignprompt.ontology.hierarchy import Flags, Floats, Indices

_SKILLS = (0.0, 0.5, 1.0, 1.5, 2.0, 2.75, 3.5, 4.5, 5.5, 7.0, 9.0, 12.0, 16.0, 24.0)
"""A judge that is 90% right has 4.4. The last errs once in 100,000 answers, which no run could tell from never."""
_PULLS = (0.75, 2.25, 6.0)
"""The log odds that a unit of looks adds: from a slight pull to one that is all but a cut."""
_BIASES = np.arange(-7, 8) * 0.4
"""In standard deviations of their prior."""
_BIAS_SPREAD = 2.0
"""Two judges in three say yes to between 12% and 88% of the pairs that they know nothing about."""
_CHANCE_OF_NO_SKILL = 0.5
_CHANCE_OF_NO_PULL = 0.5
"""Each is an even bet beforehand."""
_SLIP = 0.005
"""A judge that goes by looks has its own measure of them, so ours must be allowed to mispredict it now and then."""
_STEP = 0.5
"""To save time, equal answers are counted together if their looks and prior log odds agree to this step."""
_NEGLIGIBLE = 1e-6
"""A profile that is less likely is dropped."""
_MOST_LEANING = 30.0
_MOST_PRIOR_LOG_ODDS = 12.0
"""Beyond these, single precision would round a chance to 0 or 1."""


class Calibration(NamedTuple):
    """How the scorer's log odds may have to be corrected on the task at hand, and the chance of that."""

    scale: float
    shift: float
    chance: float


_AS_GIVEN = (Calibration(scale=1.0, shift=0.0, chance=1.0),)
_CALIBRATIONS = (
    Calibration(scale=1.0, shift=0.0, chance=0.35),
    Calibration(scale=1.0, shift=1.0, chance=0.1),
    Calibration(scale=1.0, shift=-1.0, chance=0.1),
    Calibration(scale=0.75, shift=0.0, chance=0.15),
    Calibration(scale=0.75, shift=1.0, chance=0.1),
    Calibration(scale=0.75, shift=-1.0, chance=0.1),
    Calibration(scale=0.75, shift=2.0, chance=0.05),
    Calibration(scale=0.75, shift=-2.0, chance=0.05),
)
"""On a task unlike those it was fitted on, the scorer may be too sure, too eager or too shy. If that were ruled out,
the judge would be blamed for every mistake of the scorer's that it finds. The shifts balance, and favour neither
answer."""


@dataclass(frozen=True, eq=False)
class Profiles:
    """Some profiles, each with its probability."""

    skill: Floats
    bias: Floats
    pulls: Floats
    chance: Floats

    @property
    def chance_of_skill(self) -> float:
        """The probability that the judge knows anything beyond the looks."""
        return float(self.chance[self.skill > 0].sum())

    def yes_rates(self, looks: Looks) -> tuple[Floats, Floats]:
        """Return the chance of a yes if a pair is a match, and if it is not: a row a profile, a column a pair."""
        return self._answer_rates(looks, np.ones(len(looks), dtype=bool))

    def _answer_rates(self, looks: Looks, said_yes: Flags) -> tuple[Floats, Floats]:
        """Return the chance of each given answer. These tables are large, and single precision is four times faster."""
        sign = np.where(said_yes, 1, -1).astype(np.float32)
        leaning = (self.bias[:, None] + self.pulls @ looks.T).astype(np.float32).clip(-_MOST_LEANING, _MOST_LEANING)
        half_skill = (self.skill[:, None] / 2).astype(np.float32)
        slip = np.float32(_SLIP) * self.pulls.any(axis=1, keepdims=True)
        if_match = from_log_odds(sign * (leaning + half_skill))
        if_other = from_log_odds(sign * (leaning - half_skill))
        return slip + (1 - 2 * slip) * if_match, slip + (1 - 2 * slip) * if_other

    def after(self, looks: Looks, prior_log_odds: Floats, said_yes: Flags, is_control: Flags) -> tuple[Self, Floats]:
        """Return the profiles with their probabilities after some answers, and the log odds that each answer adds."""
        prior_log_odds = prior_log_odds.clip(-_MOST_PRIOR_LOG_ODDS, _MOST_PRIOR_LOG_ODDS)
        rounded = np.round(np.column_stack([said_yes, is_control, prior_log_odds, looks]) / _STEP) * _STEP
        groups, group, counts = np.unique(rounded, axis=0, return_inverse=True, return_counts=True)
        are_yeses, are_controls, log_odds = groups[:, :3].T
        if_match, if_other = self._answer_rates(groups[:, 3:], are_yeses > 0)

        # Only controls can tell the scorer's mistakes from the judge's. Without any, the scorer is believed.
        calibrations = _CALIBRATIONS if is_control.any() else _AS_GIVEN
        corrected = (np.where(are_controls, log_odds, own.scale * log_odds + own.shift) for own in calibrations)
        priors = [from_log_odds(own).astype(np.float32) for own in corrected]
        likelihoods = (prior * if_match + (1 - prior) * if_other for prior in priors)
        log_likelihood = np.array([np.log(own) @ counts.astype(np.float32) for own in likelihoods], dtype=float)
        joint = np.outer([own.chance for own in calibrations], self.chance)
        joint *= np.exp(log_likelihood - log_likelihood.max())
        chance = joint.sum(axis=0) / joint.sum()
        kept = np.flatnonzero(chance > _NEGLIGIBLE)

        is_match, is_other = np.zeros(len(counts)), np.zeros(len(counts))
        for prior, share in zip(priors, joint[:, kept] / joint[:, kept].sum(), strict=True):
            as_match, as_other = prior * if_match[kept], (1 - prior) * if_other[kept]
            is_match += share @ (as_match / (as_match + as_other))
            is_other += share @ (as_other / (as_match + as_other))
        weights = np.log(is_match / is_other) - log_odds
        return self._some(kept, chance[kept]), weights[group.ravel()]

    def representatives(self, count: int) -> Self:
        """Return a few profiles that stand for all, evenly spaced from the least skill to the most."""
        quantiles = (np.arange(count) + 0.5) / count
        places, repeats = np.unique(np.searchsorted(np.cumsum(self.chance), quantiles), return_counts=True)
        return self._some(places, repeats.astype(float))

    def _some(self, places: Indices, chance: Floats) -> Self:
        return type(self)(self.skill[places], self.bias[places], self.pulls[places], chance / chance.sum())


@cache
def all_profiles() -> Profiles:
    """Return the grid, in order of skill, with the probabilities before any answer."""
    skills, pulls, biases = map(np.array, zip(*product(_SKILLS, _ways_of_looking(), _BIASES), strict=True))
    strength = np.linalg.norm(pulls, axis=1)
    chance = np.exp(-(biases**2) / 2)
    chance *= _shared_out(skills == 0, _CHANCE_OF_NO_SKILL)
    chance *= _shared_out(strength == 0, _CHANCE_OF_NO_PULL)
    # Under a strong pull, it takes a larger bias to move the line between yes and no by a unit of looks.
    return Profiles(skills, biases * np.hypot(_BIAS_SPREAD, strength), pulls, chance / chance.sum())


def _ways_of_looking() -> list[Floats]:
    """Return the pull of each look: for a judge that heeds none, and for those that heed one, or two alike."""
    heeded = [np.array(flags) for flags in product((0, 1), repeat=LOOK_COUNT) if sum(flags) in (1, 2)]
    return [np.zeros(LOOK_COUNT), *(pull * flags / flags.sum() for pull in _PULLS for flags in heeded)]


def _shared_out(some: Flags, chance: float) -> Floats:
    """Share a probability evenly among some profiles, and the rest of it among the others.

    >>> _shared_out(np.array([True, False, False]), 0.5).tolist()
    [0.5, 0.25, 0.25]
    """
    return np.where(some, chance / some.sum(), (1 - chance) / (~some).sum())
