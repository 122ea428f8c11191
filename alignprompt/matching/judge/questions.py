"""Plan all that a judge may be asked. The rounds choose within the plan, so a dry run can give an upper bound."""

from dataclasses import dataclass

import numpy as np

from alignprompt.matching.anchors import anchors_by_confidence
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.judge.controls import Controls, Question, choose_controls
from alignprompt.matching.judge.gain import least_gain, stakes
from alignprompt.matching.judge.looks import appeal_of
from alignprompt.matching.judge.other_names import NamingPlan
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.ontology.hierarchy import Flags

_BASE_QUESTIONS = 1_000
"""It takes about so many answers to show that a yes can be believed of a pair with one chance in a thousand."""
_TRIAL_QUESTIONS = 200
"""Enough to tell a judge that is right 65% of the time from a coin."""
_TRIAL_SHARE = 0.5
"""Of a small allowance, half is left for the later rounds."""
_TRIAL_PARTS = 5
"""Matches under other names, their relatives, sure pairs, beaten look-alikes, and unsure pairs."""
_NAMING_SHARE = 0.25
"""Other names serve only a judge that proves good, so most of the allowance stays with the candidates."""
_SURE = 0.9


@dataclass(frozen=True, eq=False)
class QuestionPlan:
    """The trial, which every judge gets, and what the best may be asked afterwards."""

    controls: Controls
    trial_rows: CandidateNumbers
    later_rows: CandidateNumbers
    naming: NamingPlan | None = None

    @property
    def rows(self) -> CandidateNumbers:
        """All the candidates that may be asked about."""
        return np.concatenate([self.trial_rows, self.later_rows])


def default_max_questions(problem: Problem) -> int:
    """Allow a question for each mapping that there could be, and enough besides to measure a judge."""
    return _BASE_QUESTIONS + int(min(problem.source.matchable.sum(), problem.target.matchable.sum()))


def select_questions(
    context: Context, candidates: Candidates, max_questions: int, judge_count: int, *, with_naming: bool = False
) -> QuestionPlan:
    """Plan at most so many questions: those on which a perfect judge would gain most."""
    confidence = candidates.confidence * candidates.eligible
    # The bar is high for an entity that has a sure mapping, so the candidates of those without one come first.
    at_stake = stakes(confidence, context.policy.bar(candidates.pairs, confidence))
    worth_asking = np.flatnonzero(_askable(context, candidates) & (at_stake > least_gain(candidates)))
    rows = worth_asking[np.argsort(-at_stake[worth_asking], kind="stable")]
    if not len(rows):
        return QuestionPlan(Controls([], [], 0), rows, rows)

    trial_size = min(_TRIAL_QUESTIONS, int(_TRIAL_SHARE * max_questions / judge_count))
    controls, trial_rows = _trial(context, candidates, rows, trial_size)
    remaining = max_questions - judge_count * (len(controls.questions) + len(trial_rows))
    naming = None
    if with_naming and not len(context.problem.wanted):
        naming = NamingPlan.of(context, candidates, int(_NAMING_SHARE * max_questions))
        remaining -= naming.max_questions
    return QuestionPlan(controls, trial_rows, rows[~np.isin(rows, trial_rows)][:remaining], naming)


def questions_about(candidates: Candidates, rows: CandidateNumbers) -> list[Question]:
    """Return the questions about some candidates."""
    return [Question(*pair) for pair in candidates.pairs[rows].tolist()]


def _trial(
    context: Context, candidates: Candidates, rows: CandidateNumbers, size: int
) -> tuple[Controls, CandidateNumbers]:
    """Choose the first round. What a small task lacks of the other parts is filled with the first of the rows."""
    part = size // _TRIAL_PARTS
    sure = candidates.pairs.among(anchors_by_confidence(candidates, _SURE)) & candidates.eligible
    chosen = choose_controls(context, candidates.pairs[sure | candidates.known], part)
    # Look-alikes that lost to a rival or a contradiction show up a judge that goes by looks.
    beaten = np.flatnonzero(_askable(context, candidates) & ~candidates.plausible)
    beaten = beaten[np.argsort(-appeal_of(candidates)[beaten], kind="stable")][:part]

    # A control that is also a planned question is asked as that, or one answer would count twice.
    planned = np.union1d(rows, beaten)
    under_labels = Pairs.listed(own[:2] for own in chosen.questions if _is_under_labels(context.problem, own))
    twins = planned[candidates.pairs[planned].among(under_labels)]
    twin_pairs = set(candidates.pairs[twins].tolist())
    # A match under one and the same name is no control either: it might be a homonym.
    matches = [own for own in chosen.matches[: chosen.hard] if own[:2] not in twin_pairs]
    controls = Controls(matches, [own for own in chosen.others if own[:2] not in twin_pairs], len(matches))

    telling = np.unique(np.concatenate([twins, rows[sure[rows]][:part], beaten]))
    unsure = rows[~np.isin(rows, telling)]
    return controls, np.concatenate([telling, unsure])[: size - len(controls.questions)]


def _is_under_labels(problem: Problem, question: Question) -> bool:
    return question.aliases == (problem.source.names[question.source], problem.target.names[question.target])


def _askable(context: Context, candidates: Candidates) -> Flags:
    problem, pairs = context.problem, candidates.pairs
    askable = candidates.eligible & ~candidates.known & ~context.policy.rules_out(pairs, problem.known)
    return askable & pairs.among(problem.wanted) if len(problem.wanted) else askable
