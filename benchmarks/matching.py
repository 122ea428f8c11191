"""Accuracy and speed, beside LogMap

Set LOGMAP to a command that takes SOURCE TARGET OUT.tsv and writes LogMap's mappings in Bio-ML's format.
"""

import json
import sys
from pathlib import Path

import alignprompt
from benchmarks.common import ALIGNPROMPT, DATA, LOGMAP, TASKS, Measured, Task, measure, median_run, pooled, show

MODELS = ("none", "flan-t5-base")


def run() -> None:
    if not LOGMAP.is_file():
        sys.exit(f"{LOGMAP} does not exist. {__doc__}")
    for system in ("LogMap", MODELS[-1]):  # Fetch and convert before anything is timed.
        _align(system, TASKS["Conference"][0], runs=1)
    show("Whole processes with an empty cache. NCIT-DOID and Anatomy are the median of three runs.", _rows())
    show("Bio-LLM", map(_ranking, MODELS))


def _rows() -> list[dict[str, object]]:
    rows, peers = [], {}
    for name, tasks in TASKS.items():
        for system in ("LogMap", *MODELS):
            scores, runs, questions = [], [], 0
            for task in tasks:
                # LogMap takes neither training pairs nor a background, so one run serves both rows.
                if system != "LogMap" or (task.source, task.target) not in peers:
                    measured = _align(system, task, runs=3 if name in {"NCIT-DOID", "Anatomy"} else 1)
                    result = measured, alignprompt.read_mappings("out.tsv")
                measured, mappings = (
                    peers.setdefault((task.source, task.target), result) if system == "LogMap" else result
                )
                scores.append(task.scores(mappings))
                runs.append(measured)
                if system == MODELS[-1]:
                    questions += json.loads(Path("run/run.json").read_text())["summary"]["spending"]["questions"]
            seconds = sum(measured.seconds for measured in runs)
            peer_seconds = sum(peers[task.source, task.target][0].seconds for task in tasks)
            measures = pooled(scores)
            rows.append(
                {
                    "task": name,
                    "system": system,
                    **measures,
                    "F1": f"{measures['F1']:.4f}",
                    "seconds": seconds,
                }
                | {"speed": f"{peer_seconds / seconds:.1f}x", "MB": max(own.megabytes for own in runs)}
                | {"questions": questions or ""}
            )
    return rows


def _align(system: str, task: Task, runs: int) -> Measured:
    if system == "LogMap":
        return median_run(LOGMAP, task.source, task.target, "out.tsv", runs=runs)
    given = {"--train": task.train, "--background": task.background, "--model": system, "--run-folder": "run"}
    options = [part for option in given.items() if option[1] for part in option]
    return median_run(*ALIGNPROMPT, "align", task.source, task.target, "-o", "out.tsv", *options, runs=runs)


def _ranking(model: str) -> dict[str, object]:
    [task], lists = TASKS["NCIT-DOID"], DATA / "ncit-doid/bio-llm/test_cands.tsv"
    measured = measure(*ALIGNPROMPT, "rank", task.source, task.target, lists, "-o", "out.tsv", "--model", model)
    scores = vars(alignprompt.evaluate("out.tsv", lists))
    names = "precision", "recall", "f1", "mrr", "hits_at_1", "rejection_rate"
    return {"model": model, **{name: scores[name] for name in names}, "seconds": measured.seconds}
