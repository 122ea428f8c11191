"""The whole tasks that an experiment names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alignprompt.errors import InputError
from alignprompt.mappings import MappingsLike
from alignprompt.ontology import OntologyLike
from alignprompt.ontology.documents import origin_of
from alignprompt.settings.checking import check_keys, errors_at
from alignprompt.storage.datasets import find_task, require_task
from alignprompt.workflows.experiments.grid import listed
from alignprompt.workflows.identifiers import describe

_NEEDED = ("source", "target", "reference")
_KEYS = ("name", "task", *_NEEDED, "train", "background")


@dataclass(frozen=True, eq=False)
class WholeTask:
    """Two ontologies, their reference, and what else `align` is given for them."""

    name: str
    source: OntologyLike
    target: OntologyLike
    reference: MappingsLike
    train: MappingsLike | None
    background: list[OntologyLike]

    def as_recorded(self) -> dict[str, object]:
        """Return what a manifest says of it."""
        return {
            "name": self.name,
            "source": origin_of(self.source),
            "target": origin_of(self.target),
            "reference": describe(self.reference, "a table"),
            "train": None if self.train is None else describe(self.train, "a table"),
            "background": [origin_of(ontology) for ontology in self.background],
        }


def read_tasks(entries: object, path: Path) -> list[WholeTask]:
    """Return the tasks. An entry is a task's name or folder, or a table of its files."""
    tasks: dict[str, WholeTask] = {}
    for number, entry in enumerate(listed(entries), start=1):
        where = f"{path}: task {number}"
        table = dict(entry) if isinstance(entry, Mapping) else {"task": entry}
        check_keys(table, _KEYS, where)
        with errors_at(where):
            task = _task(table, path.parent)
        if tasks.setdefault(task.name, task) is not task:
            raise InputError(f"{where}: an earlier task is named '{task.name}' too; give it a name of its own")
    if not tasks:
        raise InputError(f"{path}: tasks is empty")
    return list(tasks.values())


def _task(table: dict[str, Any], folder: Path) -> WholeTask:
    name = table.get("name")
    files = {role: _resolved(table[role], role, folder) for role in (*_NEEDED, "train") if table.get(role) is not None}
    if "task" in table:
        known = require_task(table["task"], folder)
        name = name or known.name
        files = {"source": known.source, "target": known.target} | files
        if "reference" not in files:
            files["reference"] = known.file("reference")
    if missing := [role for role in _NEEDED if role not in files]:
        raise InputError(f"has no {' and no '.join(missing)}")
    source, target, reference = (files[role] for role in _NEEDED)
    name = name or f"{Path(origin_of(source)).stem}-{Path(origin_of(target)).stem}"
    background = [_resolved(given, "background", folder) for given in listed(table.get("background", []))]
    return WholeTask(str(name), source, target, reference, files.get("train"), background)


def _resolved(given: Any, role: str, folder: Path) -> Any:
    """Return a path from the experiment's folder. An ontology or a table that Python gave stays as it is."""
    if isinstance(given, int | float | list | dict):
        raise InputError(f"{role} must be a path in quotes")
    if not isinstance(given, str | os.PathLike):
        return given
    if role in ("reference", "train") and (task := find_task(given, folder)):
        return task.file(role)
    return folder / Path(given).expanduser()
