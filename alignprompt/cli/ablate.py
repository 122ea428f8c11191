"""`alignprompt ablate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

import alignprompt
from alignprompt.cli.options import DryRun, RunPath
from alignprompt.cli.printing import show, show_estimate, show_spending, show_table
from alignprompt.settings.base import Overrides
from alignprompt.settings.models import ModelOptions

if TYPE_CHECKING:
    import pandas as pd

    from alignprompt.workflows.experiments.results import Ablation


def ablate(
    experiment: Annotated[Path, Argument(metavar="EXPERIMENT", help="A TOML file, or the bundled 'paper' or 'demo'.")],
    folder: RunPath = None,
    dry_run: DryRun = False,
    *,
    asking: Overrides[ModelOptions],
) -> None:
    """Compare prompts and models on labelled pairs, or on whole tasks."""
    from alignprompt.storage.runs import new_run_path

    folder = folder or new_run_path("ablate")
    result = alignprompt.ablate(experiment, folder, dry_run=dry_run, **asking.given)
    if dry_run:
        if not result.spending:
            show_estimate(None)
        for spending in result.spending:
            show_estimate(spending)
        show("Nothing was sent.")
        return
    show_table(_task_table(result) if result.tasks else _pair_table(result))
    show("\n" + "\n".join(result.findings))
    for spending in result.spending:
        show_spending(spending)
    show(f"The report is {folder / 'report.html'}")


def _pair_table(result: "Ablation") -> "pd.DataFrame":
    cells = result.cells
    return cells[[*result.factors, "tp", "fp", "fn", "tn", "unanswered", "f1"]].assign(
        interval=_intervals(cells, ".2f"),
        auc=cells["auc"],
        p=cells["cell"].map(result.comparisons.set_index("cell")["f1_p_holm"]),
    )


def _task_table(result: "Ablation") -> "pd.DataFrame":
    cells, comparisons = result.cells, result.comparisons.set_index("cell")
    return cells[[*result.factors, "precision", "recall", "f1"]].assign(
        interval=_intervals(cells, ".2f"),
        gain=comparisons["f1_difference"],
        paired=comparisons.assign(text=_intervals(comparisons, "+z.3f"))["text"],
        questions=cells["questions"],
        cost=cells["cost"].map("${:.4f}".format, na_action="ignore"),
    )


def _intervals(table: "pd.DataFrame", style: str) -> list[str]:
    return [f"{low:{style}} to {high:{style}}" for low, high in zip(table["f1_low"], table["f1_high"], strict=True)]
