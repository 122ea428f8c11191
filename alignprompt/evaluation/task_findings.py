"""What an ablation over whole tasks shows, in a few sentences."""

import pandas as pd

from alignprompt.evaluation.whole_tasks import Resampled

BEST, LIKE_BEST, WORSE = "best", "like the best", "worse"

# A sentence with more names than this is no longer read. The table has them all.
_NAMED = 3


def expense_column(cells: pd.DataFrame) -> str:
    """Compare by `cost` if something costs money and every price is known, and else by `questions`."""
    return "cost" if cells["cost"].notna().all() and cells["cost"].any() else "questions"


def best_cell(cells: pd.DataFrame) -> int:
    """Return the cell with the highest F1 and, of several, the cheapest."""
    ranked = cells.sort_values(["f1", expense_column(cells), "questions"], ascending=[False, True, True])
    return int(ranked.index[0])


def standings(samples: Resampled, best: int) -> list[str]:
    """Say of each cell whether it is the best, cannot be told from it, or is worse."""
    found = [WORSE if is_worse else LIKE_BEST for is_worse in samples.worse_than(best)]
    found[best] = BEST
    return found


def task_findings(cells: pd.DataFrame, comparisons: pd.DataFrame, baseline: int, tasks: int) -> list[str]:
    """Say first which cell is best and which cannot be told from it; then the cheapest of those, and the baseline."""
    best = cells[cells["standing"] == BEST].iloc[0]
    measure = "an F1" if tasks == 1 else "a mean F1"
    score = f"{measure} of {best['f1']:.3f} ({best['f1_low']:.3f} to {best['f1_high']:.3f})"
    if len(cells) == 1:
        lines = [f"The only cell, [{best['name']}], has {score}."]
    else:
        lines = [f"The best cell is [{best['name']}], with {score}. {_like_the_best(cells)}"]
        lines += _cheaper_choice(cells, best)
        lines.append(_against_baseline(comparisons, cells["name"][baseline]))
    if unanswered := cells["unanswered"].sum():
        lines.append(f"{unanswered:,} questions got no usable answer.")
    return lines


def _like_the_best(cells: pd.DataFrame) -> str:
    alike = cells[cells["standing"] == LIKE_BEST].sort_values("f1", ascending=False, kind="stable")
    if alike.empty:
        return "Every other cell is measurably worse."
    if len(alike) == len(cells) - 1:
        return "No other cell can be told from it."
    names = [f"[{name}]" for name in alike["name"]]
    return f"It cannot be told from {_first_few(names)}."


def _cheaper_choice(cells: pd.DataFrame, best: pd.Series) -> list[str]:
    expense = expense_column(cells)
    cheapest = cells[cells["standing"] != WORSE].sort_values([expense, "f1"], ascending=[True, False]).iloc[0]
    if cheapest[expense] >= best[expense]:
        return []
    if expense == "cost":
        saving = f"${cheapest['cost']:.4f} against ${best['cost']:.4f}"
    else:
        saving = f"{cheapest['questions']:,} questions against {best['questions']:,}"
    return [f"The cheapest cell that cannot be told from the best is [{cheapest['name']}]: {saving}."]


def _against_baseline(comparisons: pd.DataFrame, baseline: str) -> str:
    higher = comparisons[comparisons["f1_low"] > 0].sort_values("f1_difference", ascending=False, kind="stable")
    lower = comparisons[comparisons["f1_high"] < 0].sort_values("f1_difference", kind="stable")
    sentences = [f"The baseline is [{baseline}]."]
    for word, found in (("Higher", higher), ("Lower", lower)):
        names = [f"[{name}] {gain:+.3f}" for name, gain in zip(found["name"], found["f1_difference"], strict=True)]
        if names:
            sentences.append(f"{word} F1: {_first_few(names)}.")
    if higher.empty and lower.empty:
        sentences.append("No cell's F1 can be told from it.")
    return " ".join(sentences)


def _first_few(names: list[str]) -> str:
    more = f", and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
