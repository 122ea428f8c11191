"""All that one judge has said so far, and what follows from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.judge.controls import Controls, Question
from alignprompt.matching.judge.gain import expected_gain, least_gain
from alignprompt.matching.judge.looks import looks_of_candidates, looks_of_controls
from alignprompt.matching.judge.other_names import Find, with_pairs
from alignprompt.matching.judge.questions import QuestionPlan, questions_about
from alignprompt.matching.judge.reliability import Reliability
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.odds import from_log_odds, to_log_odds
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.hierarchy import Floats
from alignprompt.prompts import Verdict

Judge = Callable[[Sequence[Question]], list[Verdict]]

_HOPELESS = 0.2
"""A judge is asked no more once skill is this unlikely."""
_CONTROL_LOG_ODDS = float(to_log_odds(0.98))
"""A control rests on a sure match, and about one of those in fifty is wrong."""
FOUND_BY_NAME = 0.1
"""The prior of a pair that another name led to. It is low, for the model that gave the name also judges the pair: it
takes a yes from a judge that is about 90% right to map it."""


@dataclass(frozen=True, eq=False)
class Answers:
    """A judge's verdicts: first on the controls, then on some rows of the candidates."""

    context: Context
    candidates: Candidates
    controls: Controls
    rows: CandidateNumbers
    verdicts: list[Verdict]
    found_as: Mapping[int, str] = field(default_factory=dict)
    """The rows that another name led to, each with that name."""

    @classmethod
    def of_trial(cls, judge: Judge, context: Context, candidates: Candidates, plan: QuestionPlan) -> Self:
        """Ask the first round."""
        questions = plan.controls.questions + questions_about(candidates, plan.trial_rows)
        return cls(context, candidates, plan.controls, plan.trial_rows, judge(questions) if questions else [])

    def with_round(self, judge: Judge, rows: CandidateNumbers) -> Self:
        """Ask about some more candidates."""
        verdicts = judge(questions_about(self.candidates, rows)) if len(rows) else []
        return replace(self, rows=np.concatenate([self.rows, rows]), verdicts=self.verdicts + verdicts)

    def with_finds(self, judge: Judge, finds: Sequence[Find]) -> Self:
        """Add the pairs that other names led to, and ask about those that the judge has not seen."""
        names = {(find.source, find.target): find.name for find in finds}
        found = Pairs.listed(names)
        candidates, moved = with_pairs(self.context, self.candidates, found)
        rows = np.flatnonzero(candidates.pairs.among(found))
        found_as = dict(zip(rows.tolist(), map(names.__getitem__, found.tolist()), strict=True))
        wider = replace(self, candidates=candidates, rows=moved[self.rows], found_as=found_as)
        return wider.with_round(judge, np.setdiff1d(rows, wider.rows))

    @cached_property
    def reliability(self) -> Reliability:
        """What all the answers show of the judge."""
        controls = self.controls
        known = np.repeat([_CONTROL_LOG_ODDS, -_CONTROL_LOG_ODDS], [len(controls.matches), len(controls.others)])
        control_looks = looks_of_controls(self.context, controls.questions)
        looks = looks_of_candidates(self.context, self.candidates, self.rows)
        priors = np.concatenate([known, self._priors])
        return Reliability.estimate(self.verdicts, priors, np.concatenate([control_looks, looks]), len(known))

    @property
    def weights(self) -> Floats:
        """The log odds that the answers add to their candidates."""
        return self.reliability.weights[len(self.controls.questions) :]

    @property
    def confidence(self) -> Floats:
        """Every candidate's confidence. An answer moves only its own pair, and another name counts only with a yes."""
        log_odds = self.candidates.log_odds.copy()
        log_odds[self.rows] = np.where(self.weights > 0, self._priors, log_odds[self.rows]) + self.weights
        return from_log_odds(log_odds)

    def worth_asking(self, planned: CandidateNumbers) -> CandidateNumbers:
        """Return those of some candidates on which the judge is still expected to gain, the most first."""
        candidates, confidence = self.candidates, self.confidence
        rows = planned[~np.isin(planned, self.rows)]
        # A rival that a yes has confirmed raises the bar, and one that a no has struck out lowers it.
        bar = self.context.policy.bar(candidates.pairs, confidence * candidates.eligible)
        gain = np.zeros(len(rows))
        if hopeful := [step for step in self.reliability.steps if step.chance_of_skill > _HOPELESS]:
            looks = looks_of_candidates(self.context, candidates, rows)
            gain = np.max([expected_gain(step, looks, confidence[rows], bar[rows]) for step in hopeful], axis=0)
        order = np.argsort(-gain, kind="stable")
        return rows[order[gain[order] > least_gain(candidates)]]

    @property
    def _priors(self) -> Floats:
        own = self.candidates.log_odds[self.rows]
        return np.where(np.isin(self.rows, list(self.found_as)), own.clip(min=to_log_odds(FOUND_BY_NAME)), own)
