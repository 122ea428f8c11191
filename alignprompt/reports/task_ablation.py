"""The report of an ablation over whole tasks."""

from collections.abc import Mapping

import pandas as pd

from alignprompt.evaluation.task_findings import BEST, LIKE_BEST, WORSE
from alignprompt.reports.cost_plot import CostPlot
from alignprompt.reports.rendering import render

# The later ones are drawn over the earlier ones.
_MARKS = {WORSE: "worse", LIKE_BEST: "alike", BEST: "best"}


def task_ablation_page(name: str, tables: Mapping[str, pd.DataFrame], findings: list[str]) -> str:
    """Return the page for the tables that `ablate` made."""
    cells, task_cells, task_comparisons = (tables[table] for table in ("cells", "task_cells", "task_comparisons"))
    by_task = {
        task: _with_differences(own, task_comparisons[task_comparisons["task"] == task]).to_dict("records")
        for task, own in task_cells.groupby("task", sort=False)
    }
    return render(
        "task_ablation",
        title=f"Ablation: {name}",
        findings=findings,
        plot=CostPlot.of(cells),
        marks=_MARKS,
        cells=_with_differences(cells, tables["comparisons"]).to_dict("records"),
        baseline=cells[cells["baseline"]].to_dict("records")[0],
        by_task=by_task,
    )


def _with_differences(cells: pd.DataFrame, comparisons: pd.DataFrame) -> pd.DataFrame:
    names = {"f1_difference": "gain", "f1_low": "gain_low", "f1_high": "gain_high"}
    return cells.join(comparisons.set_index("cell")[list(names)].rename(columns=names), on="cell")
