"""The tracks and tasks that measure the matcher. The scoreboard runs them, and the fit leaves their pairs out."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class TaskFiles(NamedTuple):
    source: Path
    target: Path
    reference: Path


class Track(NamedTuple):
    title: str
    best_published: str = ""
    classes_only: bool = False
    """Whether Bio-ML's rules hold: only classes count, and not those that are there as context."""


TRACKS = {
    "ncit-doid": Track("NCIT-DOID", "0.918, on the official files", classes_only=True),
    "anatomy": Track("Anatomy", "0.920 Agent-OM", classes_only=True),
    "conference": Track("Conference"),
    "multifarm": Track("MultiFarm", "0.30 Agent-OM, on other tasks of it"),
    "humanities": Track("humanities", "0.71 Matcha"),
    "archaeology": Track("archaeology", "0.33 Agent-OM, on all ten"),
    "knowledge-graphs": Track("knowledge graphs", "0.922 LLMs4OM"),
    "environment": Track("environment", "0.713 LogMap"),
    "circular-economy": Track("circular economy", "0.708 Agent-OM"),
}
"""By the name of their folder."""

_SINGLE_TASKS = {
    "ncit-doid": ("ncit.owl", "doid.owl", "refs_equiv/full.tsv"),
    "anatomy": ("mouse.owl", "human.owl", "reference.rdf"),
}


def tasks_of(track: str, data: Path) -> list[TaskFiles]:
    if track in _SINGLE_TASKS:
        return [TaskFiles(*(data / track / name for name in _SINGLE_TASKS[track]))]
    if track == "conference":
        return [_conference_task(reference) for reference in sorted(data.glob("conference/references/*.rdf"))]
    return [_task_beside(reference) for reference in sorted((data / "tracks" / track).glob("*/reference.rdf"))]


def all_tasks(data: Path) -> Iterator[TaskFiles]:
    """Yield the tasks of `TRACKS`, and of any other track that the data folder has."""
    others = sorted({folder.name for folder in data.glob("tracks/*")} - TRACKS.keys())
    for track in (*TRACKS, *others):
        yield from tasks_of(track, data)


def _conference_task(reference: Path) -> TaskFiles:
    source, target = (reference.parents[1] / f"ontologies/{name}.owl" for name in reference.stem.split("-"))
    return TaskFiles(source, target, reference)


def _task_beside(reference: Path) -> TaskFiles:
    [source], [target] = reference.parent.glob("source.*"), reference.parent.glob("target.*")
    return TaskFiles(source, target, reference)
