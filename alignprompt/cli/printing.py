"""How results look in a terminal."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    import pandas as pd

    from alignprompt.evaluation.alignment import Scores
    from alignprompt.models import Spending
    from alignprompt.workflows.model_judge import JudgeSummary

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str) -> None:
    """Print a result. A label or a reply cannot send the terminal commands."""
    typer.echo(_CONTROL_CHARACTERS.sub("\ufffd", text))


def show_fields(fields: Mapping[str, object]) -> None:
    """Print names and values in two columns."""
    width = max(map(len, fields), default=0)
    for name, value in fields.items():
        show(f"{name:<{width}}  {_formatted(value)}")


def show_table(table: "pd.DataFrame") -> None:
    """Print a table, with numbers to the right and text to the left."""
    columns = []
    for name, values in table.items():
        cells = [str(name), *map(_formatted, values.tolist())]
        pad, width = str.rjust if values.dtype.kind in "if" else str.ljust, max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    for row in zip(*columns, strict=True):
        show("  ".join(row).rstrip())


def _formatted(value: object) -> str:
    if value is None or value != value:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if type(value) is int else " ".join(str(value).split())


def show_scores(scores: "Scores") -> None:
    """Print the measures, then the counts."""
    show(f"precision {scores.precision:.3f}  recall {scores.recall:.3f}  F1 {scores.f1:.3f}")
    show(f"{scores.tp:,} right, {scores.fp:,} wrong, {scores.fn:,} missed, {scores.ignored:,} ignored")


def show_scores_by_kind(by_kind: "Mapping[str, Scores]") -> None:
    """Print a line for each kind of entity."""
    import pandas as pd

    rows = [(kind, own.precision, own.recall, own.f1, own.tp, own.fp, own.fn) for kind, own in by_kind.items()]
    show_table(pd.DataFrame(rows, columns=["kind", "precision", "recall", "F1", "right", "wrong", "missed"]))


def show_estimate(spending: "Spending | None") -> None:
    """Print what a dry run found."""
    if spending is None:
        show("No model is named: 0 questions, 0 tokens, cost $0.")
        return
    tokens = f"about {spending.input_tokens:,} input and {spending.output_tokens:,} output tokens"
    cost = _cost(spending)
    if spending.most_cost and spending.cost is None:
        cost += f"; the cap would count up to ${spending.most_cost:.4f}"
    elif spending.most_cost:
        cost += f", or ${spending.most_cost:.4f} if every reply ran to the token limit"
    show(f"{spending.model}: {spending.questions:,} questions ({spending.cached:,} cached), {tokens}, {cost}")


def show_spending(spending: "Spending") -> None:
    """Print what a model was asked."""
    tokens = spending.input_tokens + spending.output_tokens
    counts = f"{spending.questions:,} questions ({spending.cached:,} cached), {tokens:,} new tokens"
    cost = _cost(spending)
    if round(spending.charged - (spending.cost or 0), 4) > 0:
        cost += f"; the cap counted ${spending.charged:.4f}"
    show(f"{spending.model}: {counts}, {cost}")


def _cost(spending: "Spending") -> str:
    return "no known price" if spending.cost is None else f"cost ${spending.cost:.4f}"


def show_judge(judge: "JudgeSummary | None", spending: "Spending | None") -> None:
    """Print what the model answered, and how far it was trusted."""
    if judge is None or spending is None:
        return
    show_spending(spending)
    if not judge.outcomes:
        return
    answers = ", ".join(f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in judge.outcomes.items())
    show(f"  {judge.controls:,} controls and {judge.unsure:,} unsure pairs: {answers}")
    if len(judge.trials) > 1:
        show("  AUC on the controls: " + ", ".join(f"{name} {auc:.2f}" for name, auc in judge.trials.items()))
    show(f"  estimated AUC with the {judge.prompt} prompt: {judge.auc:.2f} (0.5 is guessing)")
