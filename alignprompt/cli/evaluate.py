"""`alignprompt evaluate`."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import alignprompt
from alignprompt.cli.options import Json
from alignprompt.cli.printing import show, show_fields, show_scores, show_scores_by_kind
from alignprompt.settings.evaluation import ScoringOptions


def evaluate(
    predicted: Annotated[Path, Argument(metavar="PREDICTED", help="Mappings, or scored candidate lists.")],
    reference: Annotated[
        Path | None, Argument(metavar="REFERENCE", help="Or a task. Candidate lists need none.")
    ] = None,
    as_json: Json = False,
    source: Annotated[
        Path | None, Option(help="The source ontology. With it, context classes are dropped and CURIEs resolved.")
    ] = None,
    target: Annotated[Path | None, Option(help="The target ontology.")] = None,
    train: Annotated[Path | None, Option(help="Training pairs, which count for nothing.")] = None,
    *,
    rules: ScoringOptions,
) -> None:
    """Score mappings or ranked lists against a reference."""
    from alignprompt.evaluation.alignment import Scores

    scores = alignprompt.evaluate(predicted, reference, source=source, target=target, train=train, **rules.keywords())
    if as_json:
        show(json.dumps(asdict(scores), indent=2))
        return
    show_scores(scores)
    shown = {field.name for field in fields(Scores)}
    if scores.by_kind.keys() - {"classes"}:
        show_scores_by_kind(scores.by_kind)
    show_fields({name: value for name, value in asdict(scores).items() if name not in shown})
