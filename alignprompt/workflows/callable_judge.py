"""Any function as the matcher's judge."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from alignprompt import defaults
from alignprompt.errors import InputError
from alignprompt.matching.judge.controls import Question
from alignprompt.matching.judge.judgement import Judge
from alignprompt.matching.matcher import Matcher
from alignprompt.matching.problem import Problem
from alignprompt.models import ModelOptions, Spending
from alignprompt.prompts import Verdict
from alignprompt.workflows.model_judge import ModelJudge


@dataclass(frozen=True)
class JudgeQuestion:
    """Are these two entities equivalent? In a control, a label may be another of its entity's names."""

    source: str
    target: str
    source_label: str
    target_label: str


JudgeFunction = Callable[[list[JudgeQuestion]], Iterable[float | None]]
"""Gives for each question the probability of an equivalence, or `None`."""


class CallableJudge(ModelJudge):
    """A function in place of a model and its prompt. It is weighed as a model is; nothing is cached or priced."""

    def __init__(self, function: JudgeFunction) -> None:
        if not callable(function):
            raise InputError(f"judge must be a function that takes a list of questions, not {function!r}")
        super().__init__(defaults.NO_MODEL, None, ModelOptions())
        self._function = function
        own_name = getattr(function, "__name__", type(function).__name__)
        self.name = own_name if own_name.isidentifier() else "judge"

    def judges(self, problem: Problem) -> dict[str, Judge]:
        """Return the function, as the one judge."""
        self._problem = problem
        return {self.name: self._ask}

    def _ask(self, questions: Sequence[Question]) -> list[Verdict]:
        shown = [self._shown(question) for question in questions]
        answers = self._function(list(shown))
        if not isinstance(answers, Iterable):
            raise InputError(f"the judge must return an answer for each question, not {answers!r}")
        verdicts = [_verdict(answer) for answer in answers]
        if len(verdicts) != len(questions):
            raise InputError(f"the judge gave {len(verdicts):,} answers to {len(questions):,} questions")
        self._records.extend(map(self._record, questions, shown, verdicts))
        return verdicts

    def _shown(self, question: Question) -> JudgeQuestion:
        source, target = self._problem.source, self._problem.target
        return JudgeQuestion(
            source=source.iris[question.source],
            target=target.iris[question.target],
            source_label=question.aliases[0] or source.names[question.source],
            target_label=question.aliases[1] or target.names[question.target],
        )

    def _record(self, question: Question, shown: JudgeQuestion, verdict: Verdict) -> dict[str, Any]:
        return {
            "configuration": self.name,
            "source": shown.source,
            "target": shown.target,
            "control": any(question.aliases),
            "prompt": f"{shown.source_label} = {shown.target_label}?",
            "reply": str(verdict.probability),
            "outcome": verdict.outcome,
            "score": verdict.score,
            "probability": verdict.probability,
        }

    def estimate(self, matcher: Matcher) -> Spending:
        """Say how many questions the function could get."""
        plan = matcher.questions()
        return Spending(self.name, len(plan.controls.questions) + len(plan.rows), cost=None)

    @property
    def spending(self) -> Spending:
        """How many questions the function got."""
        return Spending(self.name, len(self._records), cost=None)

    @property
    def settings(self) -> dict[str, Any]:
        """What a run folder records."""
        return {"model": defaults.NO_MODEL, "judge": self.name}


def _verdict(answer: Any) -> Verdict:
    """Read a probability. NaN is how an array says `None`.

    >>> [_verdict(answer).outcome for answer in (0.9, False, None)]
    ['yes', 'no', 'refused']
    """
    mistake = f"the judge must answer with a probability from 0 to 1, or None, not {answer!r}"
    try:
        probability = math.nan if answer is None else float(answer)
    except (TypeError, ValueError):
        raise InputError(mistake) from None
    if math.isnan(probability):
        return Verdict("refused")
    if not 0 <= probability <= 1:
        raise InputError(mistake)
    return Verdict("yes" if probability > 0.5 else "no", probability, probability)
