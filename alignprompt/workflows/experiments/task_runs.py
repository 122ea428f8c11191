"""Run an experiment's cells on its tasks."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from alignprompt import defaults
from alignprompt.mappings import pairs_of
from alignprompt.mappings.table import Pair
from alignprompt.matching.evidence import explained_mappings
from alignprompt.matching.matcher import Matcher
from alignprompt.models import Spending
from alignprompt.models.cost import Budget
from alignprompt.workflows.experiments.task_plan import TaskCell, TaskPlan
from alignprompt.workflows.experiments.task_problems import ReadTask
from alignprompt.workflows.model_judge import ModelJudge
from alignprompt.workflows.opening import open_for_prompts

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class CellRun:
    """What one cell made of one task."""

    mappings: pd.DataFrame
    counted: set[Pair]
    """The mappings that count for or against it."""
    replies: pd.DataFrame


class TaskRunner:
    """Opens each model once, and all under one spending cap. Nothing is loaded or sent until a task is run."""

    def __init__(self, plan: TaskPlan) -> None:
        self._cells, self._options = plan.cells, plan.options
        budget = Budget(plan.options.budget)
        prompts = {name: [cell.prompt for cell in plan.cells if cell.model == name] for name in plan.models}
        self.models = {
            name: open_for_prompts(model, prompts[name], plan.options, budget) for name, model in plan.models.items()
        }
        self._spent: dict[str, list[Spending]] = {name: [] for name in self.models}

    @property
    def spending(self) -> list[Spending]:
        """What each model was asked so far, or would be."""
        return [Spending.total(self.models[name].name, parts) for name, parts in self._spent.items()]

    def check_prompts(self, task: ReadTask) -> None:
        """Raise now if a cell's prompt cannot be written, and not after other cells were paid for."""
        for cell in self._cells:
            self._judge(cell).judges(task.problem_for(cell))

    def estimate(self, task: ReadTask) -> None:
        """Add to `spending` the most that each cell could ask."""
        asking = {number: cell for number, cell in enumerate(self._cells) if cell.model in self.models}
        for number, matcher in _matchers(task, asking):
            judge = self._judge(asking[number])
            judge.judges(matcher.context.problem)
            self._note(asking[number], judge.estimate(matcher))

    def run(self, task: ReadTask) -> list[CellRun]:
        """Align a task in each cell's way."""
        runs: dict[int, CellRun] = {}
        for number, matcher in _matchers(task, dict(enumerate(self._cells))):
            _log.info("%s: cell %d of %d", task.name, len(runs) + 1, len(self._cells))
            runs[number] = self._align(task, self._cells[number], matcher)
        return [runs[number] for number in sorted(runs)]

    def _align(self, task: ReadTask, cell: TaskCell, matcher: Matcher) -> CellRun:
        judge = self._judge(cell)
        decision = matcher.decide(judge.judges(matcher.context.problem))
        self._note(cell, judge.spending)
        proposed = np.flatnonzero(decision.chosen & ~decision.candidates.known)
        mappings = explained_mappings(decision, proposed, judge.name)
        return CellRun(mappings, task.reference.counted(pairs_of(mappings)), judge.replies)

    def _judge(self, cell: TaskCell) -> ModelJudge:
        return ModelJudge(self.models.get(cell.model, defaults.NO_MODEL), cell.prompt, self._options)

    def _note(self, cell: TaskCell, spending: Spending | None) -> None:
        if spending:
            self._spent[cell.model].append(spending)


def _matchers(task: ReadTask, cells: dict[int, TaskCell]) -> Iterator[tuple[int, Matcher]]:
    """Yield each cell's matcher. Cells that share their scoring come together, so that it is not kept for long."""
    sharing: dict[Hashable, list[int]] = defaultdict(list)
    for number, cell in cells.items():
        sharing[cell.scoring].append(number)
    for numbers in sharing.values():
        first = cells[numbers[0]]
        scored = Matcher.of(task.problem_for(first), first.settings.matching)
        for number in numbers:
            yield number, replace(scored, options=cells[number].settings.matching)
