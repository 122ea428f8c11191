"""Where the marks of a plot of F1 against cost go. The page draws them as SVG, so no plotting library is needed."""

import math
from dataclasses import dataclass
from typing import Self

import pandas as pd

from alignprompt.evaluation.task_findings import BEST, expense_column

# In the picture's own units. The margins hold the ticks, the axes' names and the last point's label.
_WIDTH, _HEIGHT = 900, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 780, 16, 346
# Points at 0 would lie on the axis.
_INSET = 24
_MOST_STEPS = 6
# Keeps an axis from having no length, and a difference in F1's third decimal from filling the picture.
_LEAST_F1_SPAN = 0.02
# About the room that a short label takes. Points that are nearer share one.
_LABEL_WIDTH, _LABEL_HEIGHT = 30, 13
# More numbers than this would not fit in the right margin.
_MOST_IN_A_LABEL = 4


@dataclass(frozen=True)
class Axis:
    """Round values, and the places of the first and the last."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def covering(cls, low: float, high: float, start: float, end: float) -> Self:
        """Step by 1, 2 or 5 times a power of ten.

        >>> Axis.covering(0, 130, 0, 1).ticks
        [0, 50, 100, 150]
        """
        least_step = (high - low) / _MOST_STEPS
        power = 10 ** math.floor(math.log10(least_step))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
        return cls([step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)], start, end)

    def text(self, tick: float) -> str:
        """Write a tick with as many decimals as the step has."""
        step = self.ticks[1] - self.ticks[0]
        # Rounding comes first, for a step of 0.1 may have come out a little below it.
        decimals = math.ceil(round(-math.log10(step), 3))
        return f"{tick:,.{max(decimals, 0)}f}"

    def place(self, value: float) -> float:
        """Return where a value lies."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


@dataclass(frozen=True)
class Label:
    """The numbers of the cells at one spot."""

    x: float
    y: float
    cells: list[int]

    @property
    def text(self) -> str:
        """The first few numbers."""
        more = "\u2026" if len(self.cells) > _MOST_IN_A_LABEL else ""
        return ", ".join(map(str, self.cells[:_MOST_IN_A_LABEL])) + more


@dataclass(frozen=True)
class CostPlot:
    """The axes and the labels for a table of cells."""

    expense: str
    x: Axis
    y: Axis
    labels: list[Label]
    width: int = _WIDTH
    height: int = _HEIGHT
    left: int = _LEFT

    @classmethod
    def of(cls, cells: pd.DataFrame) -> Self:
        """Lay the cells out by their cost or, where that says nothing, by their questions."""
        expense = expense_column(cells)
        # Questions are whole, so their ticks must be too.
        most = cells["cost"].max() if expense == "cost" else max(cells["questions"].max(), _MOST_STEPS)
        x = Axis.covering(0, most, _LEFT + _INSET, _RIGHT)
        high = max(cells["f1_high"].max(), _LEAST_F1_SPAN)
        low = min(cells["f1_low"].min(), high - _LEAST_F1_SPAN)
        y = Axis.covering(low, high, _BOTTOM, _TOP)
        labels: list[Label] = []
        best_first = cells.sort_values("standing", key=lambda standing: standing != BEST, kind="stable")
        for cell, spent, f1 in zip(best_first["cell"], best_first[expense], best_first["f1"], strict=True):
            _add_label(labels, Label(x.place(spent), y.place(f1), [cell]))
        return cls(expense, x, y, labels)


def _add_label(labels: list[Label], new: Label) -> None:
    for label in labels:
        if abs(label.x - new.x) < _LABEL_WIDTH and abs(label.y - new.y) < _LABEL_HEIGHT:
            label.cells.extend(new.cells)
            return
    labels.append(new)
