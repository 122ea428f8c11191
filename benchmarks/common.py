"""What the benchmarks share: the data, timers and the table printer."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

import alignprompt
from alignprompt.evaluation.alignment import Scores
from benchmarks.tracks import tasks_of

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("ALIGNPROMPT_DATA") or ROOT.parent / "shared" / "data").resolve()
LOGMAP = Path(os.environ.get("LOGMAP") or DATA.parent / "tools" / "run-logmap").resolve()
ALIGNPROMPT = (sys.executable, "-m", "alignprompt")

loaded = cache(alignprompt.load)


@dataclass(frozen=True)
class Task:
    source: Path
    target: Path
    reference: Path
    train: Path | None = None
    background: Path | None = None

    def scores(self, predicted: object) -> Scores:
        ontologies = {"source": loaded(self.source), "target": loaded(self.target)}
        return alignprompt.evaluate(predicted, self.reference, train=self.train, classes_only=True, **ontologies)


[_NCIT], [_ANATOMY] = tasks_of("ncit-doid", DATA), tasks_of("anatomy", DATA)
TASKS = {
    "NCIT-DOID": [Task(*_NCIT)],
    "NCIT-DOID, train": [Task(*_NCIT, train=DATA / "ncit-doid/refs_equiv/train.tsv")],
    "Anatomy": [Task(*_ANATOMY)],
    "Anatomy, Uberon": [Task(*_ANATOMY, background=DATA / "anatomy/uberon-names.obo.gz")],
    "Conference": [
        Task(
            *(
                DATA / f"conference/{name}"
                for name in (f"ontologies/{a}.owl", f"ontologies/{b}.owl", f"references/{a}-{b}.rdf")
            )
        )
        for a, b in combinations(("cmt", "conference", "confof", "edas", "ekaw", "iasted", "sigkdd"), 2)
    ],
}
"""Conference is its 21 pairs, pooled."""


def pooled(scores: Iterable[Scores]) -> dict[str, float]:
    tp, fp, fn = map(sum, zip(*((own.tp, own.fp, own.fn) for own in scores), strict=True))
    return {"P": tp / (tp + fp), "R": tp / (tp + fn), "F1": 2 * tp / (2 * tp + fp + fn)}


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: int
    output: str
    code: int


# A child starts with its parent's peak memory, so a small process stands between this one and the command.
_WATCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measure(*command: object, cache_folder: Path | None = None, codes: Collection[int] = (0,)) -> Measured:
    """Run a whole process, with an empty cache unless one is given, and return its time and peak memory."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "ALIGNPROMPT_CACHE": str(cache_folder or scratch)}
        figures = Path(scratch, "figures")
        watched = [sys.executable, "-S", "-c", _WATCHER, figures, *map(str, command)]
        ran = subprocess.run(watched, env=environment, capture_output=True, text=True, check=False)
        if ran.returncode not in codes:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{ran.stdout[-2000:]}{ran.stderr[-2000:]}")
        seconds, peak = map(float, figures.read_text().split())
    return Measured(
        seconds, round(peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)), ran.stdout, ran.returncode
    )


def median_run(*command: object, runs: int = 3) -> Measured:
    return sorted((measure(*command) for _ in range(runs)), key=lambda run: run.seconds)[runs // 2]


def timed(function: Callable[[], Any], runs: int = 1) -> tuple[float, Any]:
    """Return the median time of some calls, and the last result."""
    times = []
    for _ in range(runs):
        result = None  # Free the last result first.
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return sorted(times)[runs // 2], result


def show(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    rows = list(rows)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[_cell(row.get(name, "")) for name in columns] for row in rows]
    print(f"\n{title}\n")
    for line in (columns, ["---"] * len(columns), *cells):
        print(f"| {' | '.join(line)} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}" if abs(value) >= 10 else f"{value:.2f}" if abs(value) > 1 else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
