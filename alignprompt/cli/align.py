"""`alignprompt align`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

import alignprompt
from alignprompt import defaults
from alignprompt.cli.convert import Overwrite
from alignprompt.cli.options import Background, DryRun, Model, Prompt, RunFolder, Source, Target, Train
from alignprompt.cli.printing import show, show_estimate, show_judge
from alignprompt.settings.matching import MatchSettings


def align(
    source: Source,
    target: Target = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Ends in .sssom.tsv, .rdf or .tsv.")] = None,
    model: Model = defaults.MODEL,
    run_folder: RunFolder = None,
    dry_run: DryRun = False,
    prompt: Prompt = None,
    train: Train = None,
    background: Background = None,
    overwrite: Overwrite = False,
    *,
    settings: MatchSettings,
) -> None:
    """Find the equivalent classes and properties of two ontologies."""
    if output is None and not dry_run:
        raise BadParameter("name the file for the mappings, as in -o out.sssom.tsv")
    from alignprompt.mappings import MappingSet, format_of
    from alignprompt.mappings.kinds import counts_in_words
    from alignprompt.storage.runs import new_run_path

    folder = run_folder or new_run_path("align")
    result = alignprompt.align(
        source,
        target,
        output,
        model=model,
        prompt=prompt,
        train=train,
        background=background or (),
        run_folder=folder,
        dry_run=dry_run,
        overwrite=overwrite,
        **settings.keywords(),
    )
    if dry_run or output is None:
        show_estimate(result.spending)
        show("These are upper bounds: only a model that proves good is asked so much. Nothing was sent.")
        return
    show("Pairs left after each stage")
    for stage, count in result.stages.items():
        show(f"  {stage:<12}{count:>10,}")
    if result.shared:
        shared = counts_in_words(result.shared_by_kind)
        verb = "has" if result.shared == 1 else "have"
        show(f"{shared} {verb} the same IRI on both sides. They anchor the rest, and are not written.")
    show_judge(result.judge, result.spending)
    written = format_of(output).held(MappingSet.of_table(result.mappings)).rows
    if len(written):
        kinds = result.mappings.loc[written.index, "kind"]
        show(f"Mapped {counts_in_words(Counter(kinds))}")
    show(f"Wrote {len(written):,} mappings to {output}\nReview them in {folder / 'report.html'}")
