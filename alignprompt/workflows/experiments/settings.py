"""The experiment file."""

import math
from dataclasses import dataclass, field, fields, replace
from itertools import product
from pathlib import Path
from typing import Any

from alignprompt import defaults
from alignprompt.errors import InputError
from alignprompt.models import ModelOptions
from alignprompt.ontology import OntologyLike
from alignprompt.prompts import PromptConfig
from alignprompt.prompts.presets import config_from, prompt_files
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import build, check_keys
from alignprompt.settings.prompts import FACTORS
from alignprompt.storage.datasets import find_task, require_task
from alignprompt.storage.files import PathLike, read_toml
from alignprompt.storage.locations import DATASETS

BUNDLED = "paper"
MAX_CONFIGURATIONS = 2_000

_PATHS = ("source", "target", "pairs", "candidates", "reference", "examples", "answers")
# Whoever wrote a shared experiment file must not choose where the reader's key and prompts are sent.
_OPTIONS = [name for name in ModelOptions.options() if name not in {"base_url", "scheduler"}]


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

    @property
    def files(self) -> list[Any]:
        """Every input."""
        prompts = prompt_files(None, (config for _, config in self.configurations))
        return [self.path, *(getattr(self.experiment, name) for name in _PATHS), *prompts]


def read_plan(
    path: PathLike,
    options: Overrides[ModelOptions],
    *,
    source: OntologyLike | None = None,
    target: OntologyLike | None = None,
    model: str | None = None,
) -> Plan:
    """Read an experiment file. The options, and any ontology or model that is given, take the place of its own."""
    path = DATASETS / "hard-cases" / "experiment.toml" if str(path) == BUNDLED else Path(path)
    values = read_toml(path)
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
    values["models"] = _listed(values.get("models", [] if "answers" in values else defaults.PLAIN_MODEL))
    experiment = build(Experiment, values, path)
    overrides: dict[str, Any] = {"source": source, "target": target, "models": [model] if model else None}
    experiment = replace(experiment, **{name: value for name, value in overrides.items() if value is not None})
    if not (experiment.models or experiment.answers):
        raise InputError(f"{path}: models is empty")
    if (experiment.models or experiment.reference) and None in (experiment.source, experiment.target):
        raise InputError(f"{path}: source and target are needed")
    check_keys(experiment.options, _OPTIONS, f"{path}: [options]")
    model_options = options.applied_to(ModelOptions.from_table(experiment.options, f"{path}: [options]"))
    return Plan(path, experiment, _configurations(experiment, path), model_options)


def _check_placement(values: dict[str, Any], path: Path) -> None:
    """In TOML a key belongs to the table above it, so a right key is easily in the wrong place."""
    own = {setting.name for setting in fields(Experiment)}
    for key in values.keys() - own:
        if key in FACTORS or key in _OPTIONS:
            raise InputError(f"{path}: {key} belongs under {'[prompt] or [grid]' if key in FACTORS else '[options]'}")
    for table in ("prompt", "grid", "vectors", "options"):
        for key in own.difference(FACTORS).intersection(values[table] if isinstance(values.get(table), dict) else ()):
            raise InputError(f"{path}: {key} stands under [{table}], but belongs above the first table")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _configurations(experiment: Experiment, path: Path) -> list[tuple[dict[str, Any], PromptConfig]]:
    tables = {"prompt": experiment.prompt, "grid": experiment.grid, "vectors": experiment.vectors}
    for name, table in tables.items():
        check_keys(table, FACTORS, f"{path}: [{name}]")
        for factor, levels in table.items():
            if sum(factor in other for other in tables.values()) > 1:
                raise InputError(f"{path}: {factor} is set in more than one of [prompt], [grid] and [vectors]")
            if levels == []:
                raise InputError(f"{path}: [{name}]: {factor} lists no values")
    grid, vectors = ({factor: _listed(levels) for factor, levels in tables[n].items()} for n in ("grid", "vectors"))
    if len({len(levels) for levels in vectors.values()}) > 1:
        lengths = ", ".join(f"{factor} has {len(levels)}" for factor, levels in vectors.items())
        raise InputError(f"{path}: [vectors] are paired by position, so they must be equally long: {lengths}")
    rows = list(zip(*vectors.values(), strict=True)) or [()]
    if (count := len(rows) * math.prod(map(len, grid.values()))) > MAX_CONFIGURATIONS:
        raise InputError(f"{path}: {count:,} prompt configurations; the limit is {MAX_CONFIGURATIONS:,}")
    distinct: dict[PromptConfig, dict[str, Any]] = {}
    for row, *crossed in product(rows, *grid.values()):
        levels = dict(zip([*vectors, *grid], [*row, *crossed], strict=True))
        distinct.setdefault(config_from(experiment.prompt | levels, path.parent, path), levels)
    return [(levels, config) for config, levels in distinct.items()]
