"""How far a judge can be trusted, estimated with no reference.

An answer is read in two steps: yes or no, and then firm or weak. Each step is a choice between two, and has its own
profiles. So a model that says no to everything still counts for as much as its probabilities tell.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from alignprompt.matching.judge.looks import Looks, typical_looks
from alignprompt.matching.judge.profiles import Profiles, all_profiles
from alignprompt.matching.odds import from_log_odds, to_log_odds
from alignprompt.ontology.hierarchy import Floats
from alignprompt.prompts import Verdict

_PROVEN = 0.9
"""Until skill is this likely, answers count for nothing. Else a coin would tip the pairs that all but tie."""
_UNANSWERED = 0.5


@dataclass(frozen=True, eq=False)
class Reliability:
    """What a judge's answers show of it, and the log odds that each of them adds."""

    yes_or_no: Profiles
    among_noes: Profiles | None
    among_yeses: Profiles | None
    """How the judge chooses the higher score of two grades. None where all its scores are equal."""
    weights: Floats

    @classmethod
    def estimate(cls, verdicts: Sequence[Verdict], prior_log_odds: Floats, looks: Looks, controls: int = 0) -> Self:
        """Estimate from some verdicts, of which the first so many are on controls. One with no answer adds nothing."""
        scores = np.array([verdict.score for verdict in verdicts])
        answered, said_yes = scores != _UNANSWERED, scores > _UNANSWERED
        is_control = np.arange(len(scores)) < controls
        weights = np.zeros(len(scores))
        yes_or_no, weights[answered] = all_profiles().after(
            looks[answered], prior_log_odds[answered], said_yes[answered], is_control[answered]
        )
        log_odds = prior_log_odds + weights

        grades: list[Profiles | None] = []
        for alike in (answered & ~said_yes, said_yes):
            if (cut := _middle(scores[alike])) is None:
                grades.append(None)
                continue
            # The first step has corrected these log odds already.
            no_controls = np.zeros(alike.sum(), dtype=bool)
            profiles, added = all_profiles().after(looks[alike], log_odds[alike], scores[alike] > cut, no_controls)
            weights[alike] += added
            grades.append(profiles)
        # A no never speaks for a match, even from a model that says no to everything, nor a yes against one.
        weights = np.where(said_yes, weights.clip(min=0), weights.clip(max=0))
        estimated = cls(yes_or_no, grades[0], grades[1], weights)
        return estimated if estimated.chance_of_skill >= _PROVEN else replace(estimated, weights=np.zeros(len(scores)))

    @property
    def chance_of_skill(self) -> float:
        """The probability that the judge knows anything beyond the looks, by one step or by all of them together."""
        # Skill was an even bet beforehand, so the steps' log odds add up.
        log_odds = to_log_odds(np.array([step.chance_of_skill for step in self.steps]))
        return float(from_log_odds(np.maximum(log_odds.max(), log_odds.sum())))

    @property
    def steps(self) -> list[Profiles]:
        """The profiles of each step that the judge's answers have."""
        return [step for step in (self.yes_or_no, self.among_noes, self.among_yeses) if step is not None]

    @property
    def auc(self) -> float:
        """The chance that a match gets a higher grade than a non-match of the same looks. A useless judge has 0.5."""
        yes, weak_no, firm_yes = map(_typical_rates, (self.yes_or_no, self.among_noes, self.among_yeses))
        grades = [(1 - yes) * (1 - weak_no), (1 - yes) * weak_no, yes * (1 - firm_yes), yes * firm_yes]
        if_match, if_other = np.array(grades).T
        return float(if_match @ (np.cumsum(if_other) - if_other / 2))

    @property
    def weight_of_yes(self) -> float:
        """The log odds that a yes adds to a typical unsure pair."""
        if_match, if_other = _typical_rates(self.yes_or_no)
        return float(np.log(if_match / if_other)) if self.chance_of_skill >= _PROVEN else 0.0


def _typical_rates(profiles: Profiles | None) -> Floats:
    """Return the chance of the higher answer about a typical unsure pair, if it is a match and if it is not."""
    if profiles is None:
        return np.zeros(2)
    return np.concatenate([profiles.chance @ rates for rates in profiles.yes_rates(typical_looks())])


def _middle(scores: Floats) -> float | None:
    """Return the cut that comes nearest to halving the scores, and parts no equal ones.

    >>> _middle(np.array([0.5, 1.0, 1.0, 1.0])), _middle(np.array([1.0, 1.0]))
    (0.75, None)
    """
    values, counts = np.unique(scores, return_counts=True)
    if len(values) < 2:
        return None
    place = np.abs(np.cumsum(counts)[:-1] - len(scores) / 2).argmin()
    return float(values[place : place + 2].mean())
