"""Every track, beside LogMap and the best published figure

Set LOGMAP as for the matching benchmark. Without it, LogMap's column is blank.
"""

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import pandas as pd

import alignprompt
from alignprompt import defaults
from alignprompt.evaluation.alignment import Scores
from alignprompt.models import ModelLike, open_model
from benchmarks.calibration import BAND_NAMES, Band, calibration_error, mean_calibration_error, pooled_bands
from benchmarks.common import DATA, show
from benchmarks.grading import Grader
from benchmarks.logmap import LogMapError, logmap_mappings
from benchmarks.tracks import TRACKS, TaskFiles, tasks_of

System = Callable[[TaskFiles], pd.DataFrame]

SYSTEMS = {"default": "default", "none": "no model", "logmap": "LogMap"}
"""Their names on the command line, and in the tables."""


@dataclass(frozen=True)
class Result:
    """One system on one track."""

    task_scores: list[Scores]
    bands: list[Band]


def run(tracks: Sequence[str] = tuple(TRACKS), skipped: Collection[str] = (), model: str = defaults.MODEL) -> None:
    if absent := [track for track in tracks if not tasks_of(track, DATA)]:
        sys.exit(f"{DATA} has no tasks of {', '.join(absent)}; choose others with --track")
    results = {name: _results(name, tracks, model) for name in SYSTEMS if name not in skipped}
    show("The mean over each track's tasks: F1 (P, R)", (_score_row(track, results) for track in tracks))
    if results.get("logmap"):
        print("\nLogMap runs offline, without the translator that it would call on tasks across languages.")
    for name in ("default", "none"):
        if name in results:
            _show_calibration(SYSTEMS[name], results[name])


def _results(name: str, tracks: Sequence[str], model: str) -> dict[str, Result]:
    system, results = _system(name, model), {}
    for track in tracks:
        print(f"{SYSTEMS[name]}: {track}", file=sys.stderr)
        try:
            results[track] = _result(system, track)
        except LogMapError as error:
            print(f"LogMap has no figure for {track}: {error}", file=sys.stderr)
    return results


def _system(name: str, model: str) -> System:
    if name == "logmap":
        return logmap_mappings
    # One model object serves all tasks, so its weights are loaded once.
    return partial(_align, open_model(model) if name == "default" else defaults.NO_MODEL)


def _align(model: ModelLike, task: TaskFiles) -> pd.DataFrame:
    return alignprompt.align(task.source, task.target, model=model).mappings


def _result(system: System, track: str) -> Result:
    scores, bands = [], []
    for task in tasks_of(track, DATA):
        mappings, grader = system(task), Grader(task, TRACKS[track].classes_only)
        scores.append(grader.scores(mappings))
        bands.append(grader.bands(mappings))
    return Result(scores, pooled_bands(bands))


def _score_row(track: str, results: Mapping[str, Mapping[str, Result]]) -> dict[str, object]:
    figures = {SYSTEMS[name]: _means(own[track].task_scores) if track in own else "" for name, own in results.items()}
    return {
        "track": TRACKS[track].title,
        "tasks": len(tasks_of(track, DATA)),
        **figures,
        "best published": TRACKS[track].best_published,
    }


def _means(scores: Sequence[Scores]) -> str:
    f1, precision, recall = map(fmean, zip(*((own.f1, own.precision, own.recall) for own in scores), strict=True))
    return f"{f1:.3f} ({precision:.3f}, {recall:.3f})"


def _show_calibration(system: str, results: Mapping[str, Result]) -> None:
    bands = {TRACKS[track].title: result.bands for track, result in results.items()}
    rows = [_calibration_row(title, own) for title, own in bands.items()]
    rows.append(_calibration_row("all, pooled", pooled_bands(bands.values())))
    rows.append({"track": "mean of the tracks", "calibration error": _figure(mean_calibration_error(bands.values()))})
    show(f"The share that is right (of so many mappings) in each band of confidence: {system}", rows)


def _calibration_row(title: str, bands: Sequence[Band]) -> dict[str, object]:
    shares = [f"{band.right / band.count:.2f} ({band.count:,})" if band.count else "" for band in bands]
    error = _figure(calibration_error(bands))
    return {"track": title, **dict(zip(BAND_NAMES, shares, strict=True)), "calibration error": error}


def _figure(error: float | None) -> str:
    return "" if error is None else f"{error:.3f}"
