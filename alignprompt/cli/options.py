"""The inputs and outputs that several commands share. Their other options are derived from settings."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from alignprompt import defaults

Source = Annotated[Path, Argument(metavar="SOURCE", help="The source ontology, or a task's name or folder.")]
Target = Annotated[Path | None, Argument(metavar="TARGET", help="The target ontology.")]
Model = Annotated[str, Option(help=f"{defaults.NO_MODEL}, {defaults.MODEL_NAMES}.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show the questions, tokens and cost, and send nothing.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
RunPath = Annotated[Path | None, Option("--output", "-o", help="The run folder.  [default: a new one under runs/]")]

Prompt = Annotated[
    str | None,
    Option(
        help="short, paper, kind_of, rich, auto or FILE.toml.  "
        "[default: short for Flan-T5, names for a tuned model, else rich]"
    ),
]
Train = Annotated[Path | None, Option(help="Known mappings and rejections, to keep to and learn from.")]
Background = Annotated[list[Path] | None, Option(help="An ontology whose names bridge the two. May be repeated.")]
RunFolder = Annotated[Path | None, Option(help="For the report.  [default: a new one under runs/]")]
