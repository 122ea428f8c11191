import json
import math
import subprocess
import sys
from dataclasses import FrozenInstanceError, dataclass
from pathlib import Path

import numpy as np
import pytest
import typer
from samples import CLINIC, DOID, NCIT, REFERENCE, REGISTRY, experiment, turtle, write
from typer.testing import CliRunner

import alignprompt
from alignprompt import PromptConfig, Similarity
from alignprompt.cli.derived import with_derived_options
from alignprompt.errors import InputError
from alignprompt.settings.base import Settings
from alignprompt.settings.matching import MatchOptions, MatchSettings
from alignprompt.settings.option import Range, option
from alignprompt.settings.similarity import MeasureOptions

PLAIN = {"model": "none", "encoder": "none"}
TREES = {"oak": "Eiche", "birch": "Birke", "willow": "Weide", "maple": "Ahorn"}


@pytest.fixture
def bilingual():
    """Trees with English and German labels and a nickname, and a list of their German names."""
    lines = ["@prefix : <http://example.org/trees#> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> ."]
    for english, german in TREES.items():
        lines.append(f':{english} a r:Class; r:label "{english}"@en, "{german}"@de; :nick "{german}" .')
    return write("trees.ttl", "\n".join(lines)), turtle("wald.ttl", {name: name for name in TREES.values()})


def labels(alignment):
    return set(zip(alignment.mappings["source_label"], alignment.mappings["target_label"], strict=True))


@pytest.mark.parametrize(
    ("name", "given", "wanted"),
    [
        ("threshold", "0.5", 0.5),
        ("threshold", 1, 1.0),
        ("threshold", np.float32(0.5), 0.5),
        ("max_questions", "7", 7),
        ("max_questions", np.int64(7), 7),
        ("many_to_many", "true", True),
        ("many_to_many", np.True_, True),
        ("encoder", Path("folder"), "folder"),
        ("budget", math.inf, math.inf),
        ("name_properties", "skos:note", ("skos:note",)),
        ("source_branch", ["a", "b"], ("a", "b")),
        ("source_branch", np.array(["a", "b"]), ("a", "b")),
    ],
)
def test_a_value_becomes_its_fields_type(name, given, wanted):
    [(found_name, found)] = MatchSettings.from_keywords({name: given}).keywords().items()
    assert (found_name, found, type(found)) == (name, wanted, type(wanted))


def test_settings_are_converted_and_frozen_however_they_are_made():
    assert MatchOptions(many_to_many="false") == MatchOptions()
    assert PromptConfig(labels="2") == PromptConfig(labels=2)
    with pytest.raises(FrozenInstanceError):
        MatchOptions().threshold = 0.5


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"threshold": "high"}, "threshold must be a number, not 'high'"),
        ({"threshold": math.nan}, "threshold must be a number, not nan"),
        ({"threshold": True}, "threshold must be a number, not True"),
        ({"threshold": 45}, "threshold must be above 0 and at most 1, not 45"),
        ({"temperature": "nan"}, "temperature must be a number"),
        ({"max_questions": 2.5}, "max_questions must be a whole number"),
        ({"repair": "perhaps"}, "repair must be true or false"),
        ({"dry_run": "perhaps"}, "dry_run must be true or false"),
        ({"language": ["de"]}, "language must be text"),
        ({"source_branch": [1]}, "source_branch must be text, or a list of texts"),
        ({"treshold": 0.5}, "unknown key 'treshold'. Did you mean 'threshold'"),
        ({"model": None}, "model must be a name"),
        ({"train": [("a", "b")]}, "must be a path or a DataFrame, not a list"),
    ],
)
def test_a_wrong_keyword_is_explained(keywords, message):
    with pytest.raises(InputError, match=message):
        alignprompt.align(CLINIC, REGISTRY, **(PLAIN | keywords))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: alignprompt.evaluate(REFERENCE, REFERENCE, threshold=math.nan), "^threshold must be a number"),
        (lambda: alignprompt.check(tolerance="tight"), "^tolerance must be a number"),
        (lambda: alignprompt.check(tolerence=0.1), "Did you mean 'tolerance'"),
        (lambda: alignprompt.ablate("paper", budget=-1), "^budget must be at least 0"),
        (lambda: alignprompt.prompt(NCIT, DOID, "a", "b", langauge="de"), "Did you mean 'language'"),
        (lambda: alignprompt.load(CLINIC, reason="perhaps"), "^reason must be true or false"),
        (lambda: Similarity(CLINIC, rot="a"), "Did you mean 'root'"),
        (lambda: Similarity(CLINIC, without_evidence="IEA,ND"), "give several as a list"),
        (lambda: Similarity(CLINIC).terms("wang", weights={"is_a": "much"}), "^weights must be a number for each"),
        (lambda: Similarity(CLINIC).terms("wang", weights={"is_a": 2}), "weight of is_a must be above 0 and below 1"),
        (lambda: Similarity(CLINIC).terms().above(math.nan), "^threshold must be a number"),
        (lambda: alignprompt.separate(CLINIC, seed=-1), "^seed must be at least 0"),
        (lambda: alignprompt.predict(CLINIC, [], folds=1), "^folds must be at least 2"),
        (lambda: alignprompt.compare(CLINIC, sample="all"), "^sample must be a whole number"),
        (lambda: alignprompt.build_neighbours(CLINIC, "a.db", threshold="x"), "^threshold must be a number"),
    ],
)
def test_every_public_function_checks_its_options(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_align_reads_another_language_and_records_it(bilingual):
    assert labels(alignprompt.align(*bilingual, **PLAIN)) == set(TREES.items())
    result = alignprompt.align(*bilingual, language="de", threshold="0.5", run_folder="run", **PLAIN)
    assert labels(result) == {(name, name) for name in TREES.values()}
    recorded = json.loads(Path("run/run.json").read_text())["settings"]
    assert (recorded["language"], recorded["threshold"], recorded["budget"]) == ("de", 0.5, 5)
    assert "base_url" not in recorded


def test_align_reads_a_further_name_property(bilingual):
    result = alignprompt.align(*bilingual, name_properties="http://example.org/trees#nick", **PLAIN)
    assert labels(result) == set(TREES.items())


@pytest.mark.parametrize("branch", [{"source_branch": "trees:oak"}, {"target_branch": ["wald:Eiche"]}])
def test_align_keeps_to_a_branch(bilingual, branch):
    assert labels(alignprompt.align(*bilingual, language="de", **branch, **PLAIN)) == {("Eiche", "Eiche")}


def test_a_loaded_ontology_keeps_its_branch_in_another_language(bilingual):
    oaks = alignprompt.load(bilingual[0], branch="trees:oak")
    assert labels(alignprompt.align(oaks, bilingual[1], language="de", **PLAIN)) == {("Eiche", "Eiche")}


def test_rank_prompt_and_similarity_read_another_language(bilingual):
    lists = write(
        "lists.tsv", "SrcEntity\tTgtEntity\tTgtCandidates\ntrees:willow\twald:Weide\t['wald:Ahorn', 'wald:Weide']"
    )
    [row] = alignprompt.rank(*bilingual, lists, language="de", answers=True, **PLAIN).lists
    assert (row.candidates, row.answers) == (("wald:Weide", "wald:Ahorn"), (True, False))
    question = alignprompt.prompt(*bilingual, "trees:oak", "wald:Birke", base="short", language="de")
    assert question == "Are 'Eiche' and 'Birke' equivalent? yes or no"
    assert set(Similarity(bilingual[0], language="de").hierarchy.table()["label"]) == set(TREES.values())


def test_rank_answers_yes_only_within_a_branch(bilingual):
    rows = [f"trees:{name}\tUnMatched\t['wald:Eiche', 'wald:Birke']\n" for name in ("oak", "birch")]
    lists = write("lists.tsv", "SrcEntity\tTgtEntity\tTgtCandidates\n" + "".join(rows))
    table = alignprompt.rank(*bilingual, lists, language="de", source_branch="trees:oak", **PLAIN).table
    assert table.loc[table["answer"], "target"].tolist() == ["wald:Eiche"]


def test_one_text_stands_for_a_list_of_one():
    assert list(Similarity(CLINIC, relations="is_a").graph.relations) == ["is_a"]


def test_an_option_given_at_its_default_still_overrides_a_file(cli, server):
    path = experiment("[options]\nbudget = 0\n")
    cli("ablate", path, code=1)
    assert not server.requests
    cli("ablate", path, "--budget", 5)
    assert len(server.requests) == 12
    config = write("own.toml", 'context = "kind_of"')
    pair = NCIT, DOID, "NCIT:C125596", "DOID:3343"
    assert cli("prompt", *pair, "--prompt", config, "--context", "none").out == cli("prompt", *pair).out


def test_weights_from_the_command_line_are_those_of_python(cli):
    pairs = write("pairs.tsv", "REG:1343\tREG:1070\n")
    arguments = "sim", "terms", REGISTRY, "--method", "wang", "--pairs", pairs, "--weight"
    wanted = Similarity(REGISTRY).terms("wang", weights={"is_a": "0.5"})("REG:1343", "REG:1070")
    assert float(cli(*arguments, "is_a=0.5,part_of=0.1").out.split()[-1]) == pytest.approx(wanted, abs=1e-5)
    assert "NAME=NUMBER" in cli(*arguments, "is_a", code=2).err
    assert MeasureOptions().weights == {}


@pytest.mark.parametrize("command", [("evaluate", REFERENCE, REFERENCE), ("sim", "terms", REGISTRY)])
def test_nan_is_refused_on_the_command_line(cli, command):
    assert cli(*command, "--threshold", "nan", code=2).err == "error: threshold must be a number, not nan\n"


def test_a_new_field_becomes_an_option():
    @dataclass(frozen=True, kw_only=True)
    class Brewing(Settings):
        cups: int = option(2, "Cups to brew.", Range(least=1))
        milk: bool = option(True, "Add milk.")
        leaves: tuple[str, ...] = option((), "Kinds of tea.", flag="--leaf", commas=True)

    received = []

    def brew(*, settings: Brewing):
        received.append(settings)

    app = typer.Typer(rich_markup_mode=None)
    app.command()(with_derived_options(brew))
    CliRunner().invoke(app, ["--no-milk", "--leaf", "green,white", "--leaf", "black"])
    assert received == [Brewing(cups=2, milk=False, leaves=("green", "white", "black"))]
    assert "Cups to brew.  [default: 2]" in CliRunner().invoke(app, ["--help"]).output


@pytest.mark.parametrize("command", ["align", "serve"])
def test_a_commands_help_imports_nothing_heavy(command):
    script = (
        f"import sys; from alignprompt.cli import app; app(['{command}', '--help'], standalone_mode=False);"
        "print({'curies', 'flask', 'jinja2', 'numpy', 'pandas', 'waitress'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("\nset()\n")
