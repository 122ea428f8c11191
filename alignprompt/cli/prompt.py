"""`alignprompt prompt`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import alignprompt
from alignprompt.cli.options import Source
from alignprompt.cli.printing import show
from alignprompt.settings.base import Overrides
from alignprompt.settings.prompts import PromptConfig
from alignprompt.settings.reading import ReadOptions


def prompt(
    source: Source,
    others: Annotated[list[str], Argument(metavar="TARGET SOURCE_ID TARGET_ID", help="Ids are IRIs or CURIEs.")],
    base: Annotated[str, Option("--prompt", help="Start from a named prompt, such as rich, or FILE.toml.")] = "paper",
    rivals: Annotated[list[str] | None, Option("--rival", help="Another id of the target, for a choice.")] = None,
    *,
    factors: Overrides[PromptConfig],
    reading: ReadOptions,
) -> None:
    """Print the prompt for two classes, properties or individuals."""
    if len(others) not in (2, 3):
        raise BadParameter("give two ontologies, or a task, and then two ids")
    target = Path(others[0]) if len(others) == 3 else None
    options = {**factors.given, **reading.keywords()}
    show(alignprompt.prompt(source, target, others[-2], others[-1], base=base, rivals=rivals or (), **options))
