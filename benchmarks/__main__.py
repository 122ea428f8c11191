"""Run benchmarks, and print their tables as Markdown."""

import argparse
import logging
import os
import platform
import tempfile
from contextlib import chdir
from importlib import import_module

from alignprompt import defaults
from benchmarks.common import DATA
from benchmarks.scoreboard import SYSTEMS
from benchmarks.tracks import TRACKS

NAMES = (
    "scoreboard",
    "matching",
    "look_alikes",
    "flan",
    "relations",
    "stages",
    "judges",
    "prompts",
    "hosted",
    "similarity",
    "studies",
    "loading",
    "scale",
    "commands",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; by default all")
scoreboard = parser.add_argument_group("scoreboard", "Each may be repeated.")
scoreboard.add_argument("--track", action="append", choices=TRACKS, help="run this track; by default all")
scoreboard.add_argument("--skip", action="append", choices=SYSTEMS, default=[], help="leave this system out")
parser.add_argument("--model", default=defaults.MODEL, help="on the scoreboard, this model in place of the default")
arguments = parser.parse_args()
names = arguments.names or NAMES
tracks = list(dict.fromkeys(arguments.track or TRACKS))
options = {"scoreboard": {"tracks": tracks, "skipped": arguments.skip, "model": arguments.model}}
if (arguments.track or arguments.skip) and "scoreboard" not in names:
    parser.error("--track and --skip are for the scoreboard")
if unknown := set(names) - set(NAMES):
    parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
if not DATA.is_dir():
    parser.error(f"{DATA} does not exist; set ALIGNPROMPT_DATA to the folder of benchmark data")

logging.disable(logging.WARNING)
print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
for name in names:
    benchmark = import_module(f"benchmarks.{name}")
    print(f"\n## {benchmark.__doc__.splitlines()[0]}", flush=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        benchmark.run(**options.get(name, {}))
