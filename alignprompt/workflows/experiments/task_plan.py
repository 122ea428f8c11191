"""An experiment over whole tasks, with its cells spelt out."""

import os
from collections import defaultdict
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from alignprompt import defaults
from alignprompt.errors import InputError
from alignprompt.models import ModelLike, ModelOptions
from alignprompt.prompts import PromptConfig
from alignprompt.prompts.presets import PromptLike, config_from, prompt_configs, prompt_files
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import build, errors_at
from alignprompt.settings.matching import MatchSettings
from alignprompt.settings.parts import part_name
from alignprompt.settings.prompts import FACTORS
from alignprompt.storage.files import PathLike
from alignprompt.workflows.experiments.grid import (
    FILE_OPTIONS,
    Levels,
    check_factors,
    crossed_levels,
    find_baseline,
    listed,
    model_options,
    models_by_name,
)
from alignprompt.workflows.experiments.task_files import WholeTask, read_tasks

_MATCHER_SETTINGS = [name for name in MatchSettings.options() if name not in ModelOptions.options()]
_NAMED_PROMPT = "prompt"
_GRID_FACTORS = [_NAMED_PROMPT, *FACTORS, *_MATCHER_SETTINGS]
# They change only what a model is asked, so `none` needs no cell for each of their levels.
_ASKING_FACTORS = {_NAMED_PROMPT, *FACTORS, "max_questions"}
# They act after the candidates are scored, so cells that differ only in them share the scoring.
_AFTER_SCORING = {*_ASKING_FACTORS, "repair"}


@dataclass(frozen=True, kw_only=True)
class TaskExperiment:
    """Its settings as they were given. `docs/experiments.md` describes each."""

    tasks: Any
    models: Any = defaults.MODEL
    seed: int = 0
    prompt: dict[str, Any] = field(default_factory=dict)
    matcher: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, Any] = field(default_factory=dict)
    vectors: dict[str, Any] = field(default_factory=dict)
    baseline: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"seed must be at least 0, not {self.seed}")


@dataclass(frozen=True, eq=False)
class TaskCell:
    """One way to align: a model, its prompt, and the matcher's settings."""

    levels: Levels
    """The model and the factors that the experiment lists, as the results show them."""
    prompt: PromptLike | None
    settings: MatchSettings

    @property
    def model(self) -> str:
        """The model's name."""
        return str(self.levels["model"])

    @property
    def scoring(self) -> tuple[tuple[str, Any], ...]:
        """What cells have in common if their scored candidates are the same."""
        return tuple(item for item in self.levels.items() if item[0] not in {"model", *_AFTER_SCORING})


@dataclass(frozen=True, eq=False)
class TaskPlan:
    """Every cell is run on every task."""

    path: Path
    tasks: list[WholeTask]
    models: dict[str, ModelLike]
    """All but `none`."""
    cells: list[TaskCell]
    baseline: int
    seed: int
    options: ModelOptions
    files: list[PathLike]
    """The experiment's own file, and those of its prompts."""


def read_task_plan(path: Path, values: dict[str, Any], overrides: Overrides[ModelOptions]) -> TaskPlan:
    """Check an experiment's values, and spell out its cells. No ontology is read."""
    _check_placement(values, path)
    experiment = build(TaskExperiment, values, path)
    tables = {name: getattr(experiment, name) for name in ("prompt", "matcher", "grid", "vectors")}
    allowed = {"prompt": FACTORS, "matcher": _MATCHER_SETTINGS, "grid": _GRID_FACTORS, "vectors": _GRID_FACTORS}
    check_factors(tables, allowed, path)
    options = model_options(experiment.options, overrides, path)
    with errors_at(path):
        models = models_by_name([_plain_none(model) for model in listed(experiment.models)])
    if not models:
        raise InputError(f"{path}: models is empty")

    labels = _Labels()
    configurations = []
    files: list[PathLike] = [path]
    for levels in crossed_levels(experiment.grid, experiment.vectors, path):
        chosen = experiment.prompt | experiment.matcher | levels
        prompt, used_files = _prompt(chosen, path)
        files += used_files
        settings = replace(_matcher_settings(chosen, path), asking=options)
        configurations.append(TaskCell(labels.of(levels), prompt, settings))
    cells = _distinct([_with_model(cell, model) for model in models for cell in configurations])
    baseline = find_baseline([cell.levels for cell in cells], labels.of(experiment.baseline), path)
    models.pop(defaults.NO_MODEL, None)
    return TaskPlan(path, read_tasks(experiment.tasks, path), models, cells, baseline, experiment.seed, options, files)


def _check_placement(values: dict[str, Any], path: Path) -> None:
    own = {setting.name for setting in fields(TaskExperiment)}
    homes = {"[prompt] or [grid]": FACTORS, "[matcher] or [grid]": _MATCHER_SETTINGS, "[options]": FILE_OPTIONS}
    for key in values.keys() - own:
        for home, keys in homes.items():
            if key in keys:
                raise InputError(f"{path}: {key} belongs under {home}")
    if not isinstance(values.get("prompt", {}), dict):
        raise InputError(f"{path}: a prompt's name belongs under [grid]")


def _plain_none(model: object) -> object:
    is_none = isinstance(model, str) and model.strip().lower() == defaults.NO_MODEL
    return defaults.NO_MODEL if is_none else model


def _prompt(chosen: Levels, path: Path) -> tuple[PromptLike | None, list[PathLike]]:
    """Return a prompt, or `None` for the model's own, and the files that it is made from."""
    factors = {name: value for name, value in chosen.items() if name in FACTORS}
    changed = config_from(factors, path.parent, path)
    named = chosen.get(_NAMED_PROMPT)
    if named is None:
        return changed if factors else None, prompt_files(None, [changed])
    if prompt_files(named, []):
        named = path.parent / named
    with errors_at(path):
        configs = list(prompt_configs(named).values())
    files = prompt_files(named, [*configs, changed])
    if not factors:
        return named, files
    if len(configs) > 1:
        raise InputError(f"{path}: the prompt '{named}' stands for several, so {min(factors)} cannot change it")
    return replace(configs[0], **{name: getattr(changed, name) for name in factors}), files


def _matcher_settings(chosen: Levels, path: Path) -> MatchSettings:
    own = {name: value for name, value in chosen.items() if name in _MATCHER_SETTINGS}
    encoder = own.get("encoder")
    if isinstance(encoder, str) and (path.parent / encoder).is_dir():
        own["encoder"] = path.parent / encoder
    return MatchSettings.from_table(own, path)


def _with_model(cell: TaskCell, model: str) -> TaskCell:
    if model != defaults.NO_MODEL:
        return replace(cell, levels={"model": model} | cell.levels)
    levels = {factor: level for factor, level in cell.levels.items() if factor not in _ASKING_FACTORS}
    return TaskCell({"model": model} | levels, None, cell.settings)


def _distinct(cells: list[TaskCell]) -> list[TaskCell]:
    return list({tuple(cell.levels.items()): cell for cell in cells}.values())


class _Labels:
    """Says how levels are shown. Objects of one name are numbered, so that their cells stay apart."""

    def __init__(self) -> None:
        self._namesakes: dict[str, list[int]] = defaultdict(list)

    def of(self, levels: Levels) -> Levels:
        return {factor: self._label(level) for factor, level in levels.items()}

    def _label(self, level: object) -> object:
        match level:
            case None:
                return "default"
            case str() | int() | float():
                return level
            case os.PathLike():
                return os.fspath(level)
            case list() | tuple():
                return "+".join(map(str, level))
        name = "custom" if isinstance(level, PromptConfig) else part_name(level)
        namesakes = self._namesakes[name]
        if id(level) not in namesakes:
            namesakes.append(id(level))
        number = namesakes.index(id(level)) + 1
        return name if number == 1 else f"{name} {number}"
