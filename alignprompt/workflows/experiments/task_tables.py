"""From what each cell made of each task to an experiment's tables."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from alignprompt.evaluation.alignment import Scores
from alignprompt.evaluation.task_findings import best_cell, standings, task_findings
from alignprompt.evaluation.whole_tasks import Resampled
from alignprompt.models import Spending
from alignprompt.prompts.verdict import UNANSWERED
from alignprompt.workflows.evaluate import Reference
from alignprompt.workflows.experiments.results import Ablation, cell_names
from alignprompt.workflows.experiments.task_plan import TaskPlan
from alignprompt.workflows.experiments.task_problems import ReadTask
from alignprompt.workflows.experiments.task_runs import CellRun

_MAPPING_COLUMNS = ["source", "target", "source_label", "target_label", "confidence", "evidence"]
_REPLY_COLUMNS = ["prompt", "second_prompt", "outcome", "input_tokens", "output_tokens", "cost"]


def analysed(plan: TaskPlan, runs: dict[ReadTask, list[CellRun]], spending: list[Spending]) -> Ablation:
    """Return the tables for each task, and for the mean over tasks."""
    levels = [cell.levels for cell in plan.cells]
    # A cell without a model lacks some factors, which must not change their order.
    fullest = max(levels, key=len)
    design = pd.DataFrame(levels, columns=list(fullest), dtype=object)
    naming = pd.DataFrame({"cell": design.index, "name": cell_names(design)})

    rng = np.random.default_rng(plan.seed)
    samples, counts = {}, {}
    for task, own in runs.items():
        alignments = [run.counted for run in own]
        samples[task.name] = Resampled.of(alignments, task.reference.wanted, task.source_count, rng)
        counts[task.name] = pd.DataFrame([_counts(run, task.reference) | _usage(run.replies) for run in own])
    mean = Resampled.mean(list(samples.values()))
    totals = pd.concat(counts.values()).groupby(level=0).sum(skipna=False)

    cells = _side_by_side(design, mean.estimates(), totals, naming)
    best = best_cell(cells)
    cells = cells.assign(baseline=cells.index == plan.baseline, standing=standings(mean, best))
    comparisons = _comparisons(mean, naming, plan.baseline)
    return Ablation(
        spending,
        design.columns.tolist(),
        task_findings(cells, comparisons, plan.baseline, len(runs)),
        plan.baseline,
        cells,
        comparisons,
        tasks=list(samples),
        task_cells=_stacked(
            _side_by_side(design, own.estimates(), counts[name], naming).assign(task=name)
            for name, own in samples.items()
        ),
        task_comparisons=_stacked(
            _comparisons(own, naming, plan.baseline).assign(task=name) for name, own in samples.items()
        ),
        mappings=_stacked(
            _marked(run, task.reference).assign(task=task.name, cell=cell)
            for task, own in runs.items()
            for cell, run in enumerate(own)
        ),
        replies=_stacked(
            run.replies.assign(task=task.name, cell=cell) for task, own in runs.items() for cell, run in enumerate(own)
        ),
    )


def _counts(run: CellRun, reference: Reference) -> dict[str, float]:
    scores = Scores.of(run.counted, reference.wanted)
    return {"tp": scores.tp, "fp": scores.fp, "fn": scores.fn}


def _usage(replies: pd.DataFrame) -> dict[str, float]:
    """Count what a cell would take by itself: cached replies too, but a prompt that recurs only once."""
    asked = replies.reindex(columns=_REPLY_COLUMNS).drop_duplicates("prompt")
    return {
        "questions": len(asked) + int(asked["second_prompt"].notna().sum()),
        "unanswered": int(asked["outcome"].isin(UNANSWERED).sum()),
        "input_tokens": int(asked["input_tokens"].sum()),
        "output_tokens": int(asked["output_tokens"].sum()),
        "cost": asked["cost"].astype(float).sum(skipna=False),
    }


def _comparisons(samples: Resampled, naming: pd.DataFrame, baseline: int) -> pd.DataFrame:
    return _side_by_side(naming, samples.against(baseline)).drop(index=baseline).reset_index(drop=True)


def _marked(run: CellRun, reference: Reference) -> pd.DataFrame:
    """Say of each mapping whether the reference has it."""
    findings = dict.fromkeys(run.counted, "wrong") | dict.fromkeys(run.counted & reference.wanted, "right")
    pairs = zip(run.mappings["source"], run.mappings["target"], strict=True)
    return run.mappings[_MAPPING_COLUMNS].assign(finding=[findings.get(pair, "ignored") for pair in pairs])


def _side_by_side(*tables: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(tables, axis="columns")


def _stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Join the tables of several tasks, with `task` first. An empty one must not change the others' types."""
    every = list(tables)
    whole = pd.concat([table for table in every if len(table)] or every, ignore_index=True)
    return whole[["task", *whole.columns.drop("task")]]
