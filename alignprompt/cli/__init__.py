"""The command line. Each command parses, calls one workflow, and prints; it imports the workflow when it runs."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated

import typer

import alignprompt
from alignprompt.cli import (
    ablate,
    align,
    check,
    convert,
    datasets,
    demo,
    evaluate,
    inspect,
    prompt,
    rank,
    serve,
    sim,
    studies,
    tune,
)
from alignprompt.cli.derived import with_derived_options
from alignprompt.cli.streams import guarded_streams
from alignprompt.errors import AlignPromptError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for module in (demo, align, rank, evaluate, prompt, ablate, check, inspect, convert, serve, tune):
    app.command()(with_derived_options(getattr(module, module.__name__.rpartition(".")[2])))
for name, summary, commands in (
    ("datasets", "Fetch benchmark data sets, or copy the bundled examples.", datasets.COMMANDS),
    ("sim", "Semantic similarity within an ontology.", sim.COMMANDS + studies.COMMANDS),
):
    app.add_typer(group := typer.Typer(no_args_is_help=True, rich_markup_mode=None, help=summary), name=name)
    for command in commands:
        group.command(command.__name__.rstrip("_"))(with_derived_options(command))


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        typer.echo(prefix + record.getMessage(), err=True)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"alignprompt {alignprompt.__version__}")
        raise typer.Exit


@app.callback()
def _start(
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show warnings, but no progress.")] = False,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Align ontologies by prompting language models, ablate the prompts, and guard hard cases in CI."""
    log = logging.getLogger("alignprompt")
    log.handlers = [_Messages()]
    log.setLevel(logging.WARNING if quiet else logging.INFO)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. An error that we raise on purpose is shown as one message, with its exit code."""
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    atexit.register(gc.freeze)  # Spares a last, useless search of all objects for garbage.
    try:
        with guarded_streams():
            app(arguments, prog_name="alignprompt")
    except AlignPromptError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(error.exit_code)
