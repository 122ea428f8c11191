"""What `ablate` returns."""

from dataclasses import dataclass, field

import pandas as pd

from alignprompt.models import Spending


@dataclass(frozen=True, eq=False, repr=False)
class Ablation:
    """An experiment's results. Each frame that its kind fills is a file of the run folder.

    A dry run has only `spending`.
    """

    spending: list[Spending]
    factors: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    baseline: int = 0
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    comparisons: pd.DataFrame = field(default_factory=pd.DataFrame)
    effects: pd.DataFrame = field(default_factory=pd.DataFrame)
    calibration: pd.DataFrame = field(default_factory=pd.DataFrame)
    pairs: pd.DataFrame = field(default_factory=pd.DataFrame)
    missed: pd.DataFrame = field(default_factory=pd.DataFrame)
    replies: pd.DataFrame = field(default_factory=pd.DataFrame)
    tasks: list[str] = field(default_factory=list)
    """The whole tasks, if it ran on any. `cells` and `comparisons` are then the means over them."""
    task_cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    task_comparisons: pd.DataFrame = field(default_factory=pd.DataFrame)
    mappings: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        subject = ", ".join(self.tasks) or f"{len(self.pairs):,} pairs"
        return f"<Ablation: {len(self.cells):,} cells on {subject}>"


def cell_names(design: pd.DataFrame) -> list[str]:
    """Name each cell by the factors that vary."""
    varying = [factor for factor in design if design[factor].nunique(dropna=False) > 1] or ["model"]
    return [
        ", ".join(str(level) if factor == "model" else f"{factor}={level}" for factor, level in row.dropna().items())
        for _, row in design[varying].iterrows()
    ]
