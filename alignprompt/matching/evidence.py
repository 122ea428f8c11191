"""Say in words why a pair has its confidence."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from alignprompt.mappings import mapping_table
from alignprompt.mappings.kinds import kind_columns
from alignprompt.matching.judge.judgement import Judgement
from alignprompt.matching.judge.other_names import were_scored
from alignprompt.matching.matcher import Decision
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.odds import from_log_odds
from alignprompt.matching.scorer import STAGES
from alignprompt.prompts import Verdict

GIVEN = "given as training data"


def explained_mappings(decision: Decision, rows: CandidateNumbers, model: str) -> pd.DataFrame:
    """Return some candidates as a mapping table, with labels and evidence."""
    context, candidates = decision.context, decision.candidates
    source, target, pairs = context.problem.source, context.problem.target, candidates.pairs[rows]
    reasons = [_findings(decision, rows)]
    if decision.judgement:
        reasons.append(_answers(decision.judgement, rows, model))
    evidence = [_joined(parts) for parts in zip(*reasons, strict=True)]
    given = (candidates.known | candidates.rejected)[rows]
    return mapping_table(
        {
            "source": [source.iris[number] for number in pairs.source.tolist()],
            "target": [target.iris[number] for number in pairs.target.tolist()],
            "relation": context.policy.relation,
            "confidence": decision.confidence[rows].round(4),
            "source_label": [_one_line(source.names[number]) for number in pairs.source.tolist()],
            "target_label": [_one_line(target.names[number]) for number in pairs.target.tolist()],
            "justification": np.where(given, "semapv:UnspecifiedMatching", "semapv:CompositeMatching"),
            "evidence": np.where(given, GIVEN, np.array(evidence, dtype=object)),
            "negated": candidates.rejected[rows],
            "given": given,
            **kind_columns(source, target, pairs.source.tolist(), pairs.target.tolist()),
        }
    )


def _one_line(name: str) -> str:
    return " ".join(name.split())


def _findings(decision: Decision, rows: CandidateNumbers) -> list[str]:
    """Say what the stages found. They have not seen a pair that only another name led to."""
    seen = rows[were_scored(decision.candidates)[rows]]
    reasons = [stage.explain(decision.context, decision.candidates, seen) for stage in STAGES if stage.explain]
    found = dict(zip(seen.tolist(), map(_joined, zip(*reasons, strict=True)), strict=True))
    return [found.get(row, "") for row in rows.tolist()]


def _answers(judgement: Judgement, rows: CandidateNumbers, model: str) -> list[str]:
    said = {}
    for row, verdict, weight in zip(judgement.asked.tolist(), judgement.verdicts, judgement.weights, strict=True):
        said[row] = f"{model}: {_answer(verdict, weight)}"
        if name := judgement.found_as.get(row):
            said[row] = f"found as '{_one_line(name)}', a name that {model} gave, and rests on its word; {said[row]}"
    return [said.get(row, "") for row in rows.tolist()]


def _answer(verdict: Verdict, weight: float) -> str:
    """Show what an answer proved to be worth at even odds, and not the probability that the model claims.

    >>> _answer(Verdict("yes", 0.99, 0.99), 1.0)
    'yes, calibrated P(match) 0.73 (+1.0)'
    """
    calibrated = from_log_odds(np.asarray(weight))
    chance = "" if verdict.probability is None else f", calibrated P(match) {calibrated:.2f}"
    return f"{verdict.outcome.replace('_', ' ')}{chance} ({weight:+z.1f})"


def _joined(parts: Iterable[str]) -> str:
    return "; ".join(filter(None, parts))
