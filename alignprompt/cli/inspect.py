"""`alignprompt inspect`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import alignprompt
from alignprompt.cli.printing import show, show_fields
from alignprompt.settings.reading import KINDS, Kinds, ReadOptions


def inspect(
    ontology: Annotated[Path, Argument(metavar="ONTOLOGY")],
    jsonl: Annotated[bool, Option("--jsonl", help="Print each entity as a line of JSON.")] = False,
    kinds: Annotated[str, Option(help="What --jsonl lists, of classes, properties and individuals.")] = "classes",
    *,
    reading: ReadOptions,
) -> None:
    """Summarise an ontology, or list its entities."""
    from alignprompt.ontology.description import describe_entity, summarise

    listed = Kinds(kinds=(kinds,)).kinds
    loaded = alignprompt.load(ontology, kinds=listed if jsonl else KINDS, **reading.keywords())
    if jsonl:
        numbers = [number for number in range(len(loaded)) if loaded.kind_of(number).group in listed]
        show("\n".join(json.dumps(describe_entity(loaded, number)) for number in numbers))
    else:
        show_fields(summarise(loaded))
