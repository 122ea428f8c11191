"""Tune the shipped pair classifier: `python -m training.tune DATA`. `docs/default-model.md` is its model card."""

import argparse
import logging
import random
import sys
from pathlib import Path

from alignprompt import defaults
from alignprompt.models.adapter import Adapter
from alignprompt.models.adapter_files import SHIPPED_FOLDER
from alignprompt.models.name_pairs import PairTokenizer
from alignprompt.tuning.trainer import tune_adapter
from training import wordnet
from training.relation_examples import examples_by_source, is_on
from training.scoreboard import Scoreboard
from training.sources import Sources

STEPS = 1_500
"""Those of the shipped adapter: about nine minutes of one core. The held-out loss is still falling there."""
SEED = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--wordnet", type=Path, default=wordnet.DEBIAN_FOLDER)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--output", type=Path, default=SHIPPED_FOLDER)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("alignprompt.tuning").setLevel(logging.INFO)

    sources, scoreboard = Sources(arguments.data, arguments.wordnet), Scoreboard.read(arguments.data)
    untuned = Adapter(defaults.ENCODER, {})
    by_source = examples_by_source(sources, scoreboard, PairTokenizer(untuned.base_folder), random.Random(SEED))
    examples = [example for drawn in by_source.values() for example in drawn]
    leaked = sum(is_on(scoreboard, example) for example in examples)
    print(f"Checked by name against {scoreboard.pair_count:,} scoreboard pairs")
    print(f"Scoreboard pairs among the {len(examples):,} pairs that are fitted on: {leaked}", flush=True)
    if leaked:
        sys.exit("The fit would not be clean")

    rows = {name: len(drawn) for name, drawn in by_source.items()}
    record = {"files": sources.checksums(), "rows": rows, "scoreboard_pairs": leaked}
    tuning = tune_adapter(untuned, examples, arguments.output, steps=arguments.steps, seed=SEED, record=record)
    print(f"Kept step {tuning.step:,}, where {tuning.accuracy:.1%} of the held-out examples are right")


if __name__ == "__main__":
    main()
