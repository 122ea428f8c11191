"""Put the questions to a judge in rounds, for as long as its answers are expected to gain."""

from collections.abc import Mapping
from dataclasses import dataclass

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.judge.answers import FOUND_BY_NAME, Answers
from alignprompt.matching.judge.answers import Judge as Judge
from alignprompt.matching.judge.other_names import Namer, NamingPlan, find_by_other_names
from alignprompt.matching.judge.questions import QuestionPlan
from alignprompt.matching.judge.reliability import Reliability
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.odds import to_log_odds
from alignprompt.ontology.hierarchy import Floats
from alignprompt.prompts import Verdict

_ROUND_SIZES = (400, 1_600, None)
"""The most questions in each round after the trial. Each waits for a hosted batch, so they are few. They grow, so that
a judge has shown its worth before much is spent on it."""


@dataclass(frozen=True, eq=False)
class Judgement:
    """The judge that was chosen, what it was asked, and every pair's confidence afterwards."""

    judge: str
    trials: dict[str, Reliability]
    """Each judge's reliability after the first round."""
    reliability: Reliability
    controls: int
    candidates: Candidates
    """Those that it was given, and any that other names led to."""
    asked: CandidateNumbers
    verdicts: list[Verdict]
    weights: Floats
    """The log odds that each of those verdicts added."""
    found_as: Mapping[int, str]
    """The rows that another name led to, each with that name."""
    confidence: Floats


def ask(
    judges: Mapping[str, Judge],
    plan: QuestionPlan,
    context: Context,
    candidates: Candidates,
    namer: Namer | None = None,
) -> Judgement:
    """Try each judge, and go on with the best."""
    trials = {name: Answers.of_trial(judge, context, candidates, plan) for name, judge in judges.items()}
    best = max(trials, key=lambda name: trials[name].reliability.auc)
    answers = trials[best]
    for size in _ROUND_SIZES:
        rows = answers.worth_asking(plan.later_rows)[:size]
        if not len(rows):
            break
        answers = answers.with_round(judges[best], rows)
    if namer and plan.naming:
        answers = _with_other_names(answers, judges[best], namer, plan.naming)
    controls = len(plan.controls.questions)
    return Judgement(
        judge=best,
        trials={name: trial.reliability for name, trial in trials.items()},
        reliability=answers.reliability,
        controls=controls * len(judges),
        candidates=answers.candidates,
        asked=answers.rows,
        verdicts=answers.verdicts[controls:],
        weights=answers.weights,
        found_as=answers.found_as,
        confidence=answers.confidence,
    )


def _with_other_names(answers: Answers, judge: Judge, namer: Namer, plan: NamingPlan) -> Answers:
    """Names are asked for only if the judge's yes has shown itself weighty enough to map what they find."""
    context, candidates = answers.context, answers.candidates
    needed = to_log_odds(context.policy.threshold) - to_log_odds(FOUND_BY_NAME)
    if answers.reliability.weight_of_yes < needed:
        return answers
    mapped = candidates.pairs[context.policy.choose(candidates, answers.confidence)]
    finds = find_by_other_names(context, plan, namer, mapped)
    return answers.with_finds(judge, finds) if finds else answers
