"""Read all that an experiment's tasks need, each file once, before any question is paid for."""

import os
from collections.abc import Hashable
from dataclasses import dataclass, replace
from pathlib import Path

from alignprompt import defaults
from alignprompt.matching.problem import Problem
from alignprompt.matching.repair import repair_program
from alignprompt.ontology import Ontology, OntologyLike
from alignprompt.ontology.loading import load_classes
from alignprompt.settings.matching import MatchSettings
from alignprompt.settings.reading import ReadOptions
from alignprompt.workflows.evaluate import Reference
from alignprompt.workflows.experiments.task_files import WholeTask
from alignprompt.workflows.experiments.task_plan import TaskCell, TaskPlan
from alignprompt.workflows.preparation import Preparation
from alignprompt.workflows.problems import MatchInputs, prepare_matching


@dataclass(frozen=True, eq=False)
class ReadTask:
    """A task's problem under each way to read it, and the one reference that all its cells are held to."""

    name: str
    problems: dict[Hashable, Problem]
    reference: Reference

    def problem_for(self, cell: TaskCell) -> Problem:
        """Return the problem as `align` would read it with a cell's settings."""
        return self.problems[_way_to_read(cell.settings)]

    @property
    def source_count(self) -> int:
        """How many source entities any cell can map."""
        return max(int(problem.source.matchable.sum()) for problem in self.problems.values())


def read_all(plan: TaskPlan, preparation: Preparation) -> list[ReadTask]:
    """Read every task, and protect its files."""
    if any(cell.settings.matching.repair for cell in plan.cells):
        repair_program()
    reader = _Reader(preparation)
    ways = {_way_to_read(cell.settings): cell.settings for cell in plan.cells}
    return [reader.task(task, ways) for task in plan.tasks]


def _way_to_read(settings: MatchSettings) -> Hashable:
    return settings.reading, settings.entities, settings.branches


class _Reader:
    """Keeps the ontologies, since cells share them, and tasks often do."""

    def __init__(self, preparation: Preparation) -> None:
        self._preparation = preparation
        self._ontologies: dict[Hashable, Ontology] = {}

    def task(self, task: WholeTask, ways: dict[Hashable, MatchSettings]) -> ReadTask:
        self._preparation.protect_mappings(task.reference)
        self._preparation.protect_mappings(task.train)
        problems = {way: self._problem(task, settings) for way, settings in ways.items()}
        first = next(iter(problems.values()))
        reference = Reference.read(task.reference, task.train, (first.source.classes, first.target.classes))
        return ReadTask(task.name, problems, reference)

    def _problem(self, task: WholeTask, settings: MatchSettings) -> Problem:
        source = self._load(task.source, settings.reading)
        target = self._load(task.target, settings.reading)
        background = [self._load(ontology, ReadOptions()) for ontology in task.background]
        inputs = MatchInputs(source, target, defaults.NO_MODEL, None, task.train, background)
        # Options for reading would have the files read again. With a preparation of its own, a task's made-up
        # namespaces are those that `align` gives it, whatever the other tasks are.
        return prepare_matching(inputs, replace(settings, reading=ReadOptions()), Preparation())[0]

    def _load(self, given: OntologyLike, reading: ReadOptions) -> Ontology:
        key = Path(given).resolve() if isinstance(given, str | os.PathLike) else id(given), reading
        if key not in self._ontologies:
            self._preparation.protect(given)
            self._ontologies[key] = load_classes(given, reading)
            self._preparation.protect(self._ontologies[key])
        return self._ontologies[key]
