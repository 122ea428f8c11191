"""Say in words why a pair has its confidence."""

import numpy as np
import pandas as pd

from alignprompt.mappings import mapping_table
from alignprompt.mappings.kinds import kind_columns
from alignprompt.matching.judge.judgement import Judgement
from alignprompt.matching.matcher import Decision
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.scorer import STAGES

GIVEN = "given as training data"


def explained_mappings(decision: Decision, rows: CandidateNumbers, model: str) -> pd.DataFrame:
    """Return some candidates as a mapping table, with labels and evidence."""
    context, candidates = decision.context, decision.candidates
    source, target, pairs = context.problem.source, context.problem.target, candidates.pairs[rows]
    reasons = [stage.explain(context, candidates, rows) for stage in STAGES if stage.explain]
    if decision.judgement:
        reasons.append(_answers(decision.judgement, rows, model))
    evidence = ["; ".join(filter(None, parts)) for parts in zip(*reasons, strict=True)]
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


def _answers(judgement: Judgement, rows: CandidateNumbers, model: str) -> list[str]:
    said = {}
    weights = judgement.reliability.weigh(judgement.verdicts)
    for row, verdict, weight in zip(judgement.asked.tolist(), judgement.verdicts, weights, strict=True):
        chance = "" if verdict.probability is None else f", P(yes) {verdict.probability:.2f}"
        said[row] = f"{model}: {verdict.outcome.replace('_', ' ')}{chance} ({weight:+.1f})"
    return [said.get(row, "") for row in rows.tolist()]
