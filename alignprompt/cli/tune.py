"""`alignprompt tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import alignprompt
from alignprompt.cli.printing import show
from alignprompt.settings.tuning import TuneOptions


def tune(
    ontologies: Annotated[list[Path], Argument(metavar="ONTOLOGY...", help="Their synonyms and parents are learned.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the model, which --model then takes.")],
    train: Annotated[Path | None, Option(help="Mappings and rejections from the first ontology to the second.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a tuned model in that folder.")] = False,
    *,
    options: TuneOptions,
) -> None:
    """Tune a small model on your ontologies and decisions. It needs the hf extra."""
    tuning = alignprompt.tune(ontologies, output, train=train, overwrite=overwrite, **options.keywords())
    show(f"Of {tuning.held_out:,} held-out examples, {tuning.accuracy_before:.1%} were right at the start")
    if tuning.step:
        show(f"Kept step {tuning.step:,}, where {tuning.accuracy:.1%} are right")
    else:
        show("No step did better on them, so the model is unchanged")
    show(f"Wrote {output}. Use it with --model {output}")
