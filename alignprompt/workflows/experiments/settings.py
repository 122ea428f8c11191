"""The experiment file."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from alignprompt import defaults
from alignprompt.errors import InputError
from alignprompt.models import ModelLike, ModelOptions
from alignprompt.ontology import OntologyLike
from alignprompt.prompts import PromptConfig
from alignprompt.prompts.presets import config_from, prompt_files
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import build, errors_at
from alignprompt.settings.prompts import FACTORS
from alignprompt.storage.datasets import find_task, require_task
from alignprompt.workflows.experiments.grid import (
    FILE_OPTIONS,
    ExperimentLike,
    check_factors,
    crossed_levels,
    experiment_values,
    model_options,
    models_by_name,
)

BUNDLED = "paper"

_PATHS = ("source", "target", "pairs", "candidates", "reference", "examples", "answers")


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """An experiment's settings. `docs/experiments.md` describes each."""

    task: str | None = None
    source: Any = None
    target: Any = None
    pairs: str | None = None
    candidates: str | None = None
    reference: str | None = None
    negatives: int = 1
    sample: int | None = None
    examples: str | None = None
    answers: str | None = None
    models: list[str] = field(default_factory=list)
    repeats: int = 1
    seed: int = 0
    prompt: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, Any] = field(default_factory=dict)
    vectors: dict[str, Any] = field(default_factory=dict)
    baseline: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if [self.pairs, self.candidates, self.reference].count(None) != 2:
            raise InputError("give one of pairs, candidates and reference")
        for name, least in {"negatives": 0, "sample": 1, "repeats": 1, "seed": 0}.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"{name} must be at least {least}, not {value}")


@dataclass(frozen=True)
class Plan:
    """An experiment, with its configurations spelt out and its paths resolved."""

    path: Path
    experiment: Experiment
    configurations: list[tuple[dict[str, Any], PromptConfig]]
    """Each with the levels of the factors that the experiment lists, as they were written."""
    options: ModelOptions
    models: dict[str, ModelLike]

    @property
    def files(self) -> list[Any]:
        """Every input."""
        prompts = prompt_files(None, (config for _, config in self.configurations))
        return [self.path, *(getattr(self.experiment, name) for name in _PATHS), *prompts]


def read_plan(
    given: ExperimentLike,
    options: Overrides[ModelOptions],
    *,
    source: OntologyLike | None = None,
    target: OntologyLike | None = None,
    model: object = None,
) -> Plan:
    """Read an experiment on pairs. The options, and any ontology or models that are given, replace its own."""
    path, values = experiment_values(given)
    if "tasks" in values:
        raise InputError(f"{path}: aligns whole tasks, but this needs an experiment on labelled pairs")
    _check_placement(values, path)
    for name in values.keys() & _PATHS:
        if not (isinstance(values[name], str) and values[name].strip()):
            raise InputError(f"{path}: {name} must be a path in quotes")
        task = find_task(values[name], path.parent) if name in ("candidates", "reference") else None
        values[name] = str(task.file(name) if task else path.parent / Path(values[name]).expanduser())
    if "task" in values:
        task = require_task(values["task"], path.parent)
        values = {"source": str(task.source), "target": str(task.target), **values}
        if values.keys().isdisjoint(("pairs", "candidates", "reference")):
            values["reference"] = str(task.file("reference"))
    own_models = values.get("models", [] if "answers" in values else defaults.PLAIN_MODEL)
    with errors_at(path):
        models = models_by_name(own_models if model is None else model)
    experiment = build(Experiment, values | {"models": list(models)}, path)
    overrides: dict[str, Any] = {"source": source, "target": target}
    experiment = replace(experiment, **{name: value for name, value in overrides.items() if value is not None})
    if not (experiment.models or experiment.answers):
        raise InputError(f"{path}: models is empty")
    if (experiment.models or experiment.reference) and None in (experiment.source, experiment.target):
        raise InputError(f"{path}: source and target are needed")
    asking = model_options(experiment.options, options, path)
    return Plan(path, experiment, _configurations(experiment, path), asking, models)


def _check_placement(values: dict[str, Any], path: Path) -> None:
    """In TOML a key belongs to the table above it, so a right key is easily in the wrong place."""
    own = {setting.name for setting in fields(Experiment)}
    for key in values.keys() - own:
        if key in FACTORS or key in FILE_OPTIONS:
            raise InputError(f"{path}: {key} belongs under {'[prompt] or [grid]' if key in FACTORS else '[options]'}")
    for table in ("prompt", "grid", "vectors", "options"):
        for key in own.difference(FACTORS).intersection(values[table] if isinstance(values.get(table), dict) else ()):
            raise InputError(f"{path}: {key} stands under [{table}], but belongs above the first table")


def _configurations(experiment: Experiment, path: Path) -> list[tuple[dict[str, Any], PromptConfig]]:
    tables = {"prompt": experiment.prompt, "grid": experiment.grid, "vectors": experiment.vectors}
    check_factors(tables, dict.fromkeys(tables, FACTORS), path)
    distinct: dict[PromptConfig, dict[str, Any]] = {}
    for levels in crossed_levels(experiment.grid, experiment.vectors, path):
        distinct.setdefault(config_from(experiment.prompt | levels, path.parent, path), levels)
    return [(levels, config) for config, levels in distinct.items()]
