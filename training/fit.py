"""Fit the scorer, and write alignprompt/matching/scorer.json.

Usage: python -m training.fit DATA_FOLDER [WORDNET_FOLDER]
"""

import json
import logging
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from alignprompt.matching.names.english import ENGLISH_FILE
from alignprompt.matching.scorer import SCORER_FILE, STAGES, Scorer
from alignprompt.matching.stages.stage import Stage
from alignprompt.matching.trees import Trees
from training.boosting import fit_trees
from training.examples import Examples, on_scoreboard
from training.probe import declared_features, measured_features
from training.scoreboard import Scoreboard
from training.sources import Sources, checksum
from training.tasks import fitting_tasks


def fit_stage(stage: Stage[Any], tasks: list[Examples]) -> tuple[dict[str, Any], list[Examples]]:
    """Return a stage's trees, and the tasks as that stage leaves them."""
    measured = [stage.measure(task.context, task.candidates) for task in tasks]
    parts = [
        (task, rows & task.counted, values, task.counted[rows])
        for task, (rows, values) in zip(tasks, measured, strict=True)
    ]
    stored = fit_trees(
        stage,
        {feature: np.concatenate([values[feature][kept] for _, _, values, kept in parts]) for feature in stage.inputs},
        truth=np.concatenate([task.truth[rows] for task, rows, _, _ in parts]),
        weights=np.concatenate([np.full(rows.sum(), task.task.weight) for task, rows, _, _ in parts]),
        so_far=np.concatenate([task.candidates.log_odds[rows] for task, rows, _, _ in parts]),
    )
    trees = Trees.from_json(stored)
    scored = [
        task.with_candidates(task.candidates.with_evidence(stage.name, rows, values, trees.log_odds(values)))
        for task, (rows, values) in zip(tasks, measured, strict=True)
    ]
    return stored, scored


def weighted_f1(tasks: list[Examples], threshold: float) -> float:
    right, chosen, matches = sum(task.task.weight * np.array(task.outcome(threshold)) for task in tasks)
    return float(2 * right / (chosen + matches))


def fit(tasks: list[Examples]) -> tuple[dict[str, dict[str, Any]], float, list[Examples]]:
    """Return each stage's trees, the threshold, and the scored tasks."""
    stored = {}
    for stage in STAGES:
        stored[stage.name], tasks = fit_stage(stage, tasks)
        print(f"F1 on the fitting tasks after {stage.name}: {weighted_f1(tasks, 0.5):.4f}", flush=True)
    # With calibrated scores, F1 peaks at a threshold of half its own value (Lipton, Elkan and Naryanaswamy, 2014).
    return stored, round(weighted_f1(tasks, 0.5) / 2, 2), tasks


def count_scoreboard_pairs(scoreboard: Scoreboard, tasks: list[Examples]) -> int:
    """Count the rows that are fitted on and have the two names of a scoreboard pair."""
    return sum(
        int(on_scoreboard(scoreboard, task.task.problem, task.candidates.pairs[task.counted]).sum()) for task in tasks
    )


def main(sources: Sources) -> None:
    logging.disable(logging.WARNING)
    scoreboard = Scoreboard.read(sources.data)
    tasks = [Examples.of(task, scoreboard) for task in fitting_tasks(sources)]
    rows: Counter[str] = Counter()
    for task in tasks:
        rows[task.task.name] += int(task.counted.sum())
    leaked = count_scoreboard_pairs(scoreboard, tasks)
    print(f"Checked by name against {scoreboard.pair_count:,} scoreboard pairs")
    print(f"Matches left out for being among them: {sum(task.left_out for task in tasks):,}")
    print(f"Scoreboard pairs among the {rows.total():,} pairs that are fitted on: {leaked}")
    if leaked:
        sys.exit("The fit would not be clean")

    stored, threshold, _ = fit(tasks)
    scorer = Scorer({stage: Trees.from_json(trees) for stage, trees in stored.items()}, threshold)
    record = {
        "threshold": threshold,
        "data": {
            "files": sources.checksums(),
            "english": checksum(ENGLISH_FILE),
            "rows": rows,
            "scoreboard_pairs": leaked,
        },
        "features": {"declared": declared_features(), "measured": measured_features(scorer)},
        **{f"{stage} trees": trees for stage, trees in stored.items()},
    }
    lines = (f"{json.dumps(key)}:{json.dumps(value, separators=(',', ':'))}" for key, value in record.items())
    SCORER_FILE.write_text("{" + ",\n".join(lines) + "}\n", encoding="utf-8")
    print(f"Wrote {SCORER_FILE.name}, with the threshold {threshold}")


if __name__ == "__main__":
    main(Sources(*map(Path, sys.argv[1:])))
