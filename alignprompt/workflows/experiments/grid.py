"""What both kinds of experiment share: their settings as given, their models, and their grid."""

import math
import os
from collections.abc import Collection, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from alignprompt.errors import InputError
from alignprompt.models import ModelLike, ModelOptions
from alignprompt.models.registry import checked_model
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import check_keys
from alignprompt.storage.files import PathLike, read_toml
from alignprompt.storage.locations import DATASETS

ExperimentLike = PathLike | Mapping[str, Any]
"""A TOML file, the name of a bundled one, or a mapping with the same keys."""

Levels = dict[str, Any]
"""A value for each of some factors."""

MAX_CONFIGURATIONS = 2_000

# Whoever wrote a shared experiment file must not choose where the reader's key and prompts are sent.
FILE_OPTIONS = [name for name in ModelOptions.options() if name not in {"base_url", "scheduler"}]

_BUNDLED_FOLDERS = {"paper": "hard-cases", "demo": "demo"}
# What messages call a mapping. Its folder is the working one, so a mapping's paths are relative to that.
_MAPPING_NAME = Path("the experiment")


def experiment_values(experiment: ExperimentLike) -> tuple[Path, dict[str, Any]]:
    """Return where an experiment is, and its keys and values."""
    if isinstance(experiment, Mapping):
        return _MAPPING_NAME, {key: _path_as_text(value) for key, value in experiment.items()}
    folder = _BUNDLED_FOLDERS.get(str(experiment))
    path = DATASETS / folder / "experiment.toml" if folder else Path(experiment)
    return path, read_toml(path)


def _path_as_text(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def listed(value: Any) -> list[Any]:
    """Take one value, and several, alike."""
    return list(value) if isinstance(value, list | tuple) else [value]


def models_by_name(models: object) -> dict[str, ModelLike]:
    """Return each model under the name that the results give it."""
    named: dict[str, ModelLike] = {}
    for model in listed(models):
        name = model if isinstance(model, str) else checked_model(model).name
        if named.setdefault(name, model) != model:
            raise InputError(f"models: two different ones are named '{name}', so their results could not be told apart")
    return named


def model_options(table: Mapping[str, Any], overrides: Overrides[ModelOptions], path: Path) -> ModelOptions:
    """Return the file's `[options]`, with the caller's in their place."""
    check_keys(table, FILE_OPTIONS, f"{path}: [options]")
    return overrides.applied_to(ModelOptions.from_table(table, f"{path}: [options]"))


def check_factors(tables: Mapping[str, Levels], allowed: Mapping[str, Collection[str]], path: Path) -> None:
    """Refuse a factor that its table does not allow, that two tables set, or that has no values."""
    *others, last = (f"[{name}]" for name in tables)
    for name, table in tables.items():
        check_keys(table, allowed[name], f"{path}: [{name}]")
        for factor, levels in table.items():
            if sum(factor in other for other in tables.values()) > 1:
                raise InputError(f"{path}: {factor} is set in more than one of {', '.join(others)} and {last}")
            if levels == []:
                raise InputError(f"{path}: [{name}]: {factor} lists no values")


def crossed_levels(grid: Levels, vectors: Levels, path: Path) -> list[Levels]:
    """Pair the vectors by position, and cross that with each factor of the grid.

    >>> crossed_levels({"a": [1, 2]}, {"b": "x"}, Path())
    [{'b': 'x', 'a': 1}, {'b': 'x', 'a': 2}]
    """
    grid = {factor: listed(levels) for factor, levels in grid.items()}
    vectors = {factor: listed(levels) for factor, levels in vectors.items()}
    if len({len(levels) for levels in vectors.values()}) > 1:
        lengths = ", ".join(f"{factor} has {len(levels)}" for factor, levels in vectors.items())
        raise InputError(f"{path}: [vectors] are paired by position, so they must be equally long: {lengths}")
    rows = list(zip(*vectors.values(), strict=True)) or [()]
    if (count := len(rows) * math.prod(map(len, grid.values()))) > MAX_CONFIGURATIONS:
        raise InputError(f"{path}: {count:,} configurations; the limit is {MAX_CONFIGURATIONS:,}")
    factors = [*vectors, *grid]
    return [dict(zip(factors, [*row, *crossed], strict=True)) for row, *crossed in product(rows, *grid.values())]


def find_baseline(cells: list[Levels], wanted: Levels, path: Path) -> int:
    """Return the first cell that has the wanted levels."""
    check_keys(wanted, {factor for levels in cells for factor in levels}, f"{path}: [baseline]")
    for number, levels in enumerate(cells):
        if all(levels.get(factor) == level for factor, level in wanted.items()):
            return number
    raise InputError(f"{path}: [baseline]: no cell has {wanted}")
