"""Properties and individuals in the commands around the matcher."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from samples import sssom, write

import alignprompt
from alignprompt.mappings import pairs_of
from alignprompt.matching.judge.controls import choose_controls
from alignprompt.matching.matcher import Matcher
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.prompts import Example, PromptConfig, Prompter
from alignprompt.settings.matching import MatchOptions
from alignprompt.settings.reading import KINDS

S, T = "http://example.org/s#", "http://example.org/t#"
OFFLINE = {"model": "none", "encoder": "none", "threshold": 0.05}
LIBRARY = """@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> .
:Author a owl:Class; r:label "author" . :Book a owl:Class; r:label "book" . :Map a owl:Class; r:label "map" .
:author a owl:ObjectProperty; r:label "written by"; r:domain [a owl:Class; owl:unionOf (:Book :Map)]; r:range :Author .
:sequel a owl:ObjectProperty; r:label "sequel" .
:born a owl:DatatypeProperty; r:label "birth date"; r:range <http://www.w3.org/2001/XMLSchema#date> .
:emma a :Book; r:label "Emma" . :austen a :Author; r:label "Jane Austen" .
"""
NAMES = ["Author", "Book", "Map", "author", "sequel", "born", "emma", "austen"]


@pytest.fixture
def sides():
    return tuple(write(f"{name}.ttl", f"@prefix : <{iri}> . {LIBRARY}") for name, iri in (("s", S), ("t", T)))


def table(*names):
    return pd.DataFrame({"source": [S + name for name in names], "target": [T + name for name in names]})


def row(source, target, modifier=""):
    return f"s:{source} | skos:exactMatch | t:{target} | semapv:ManualMappingCuration | {modifier}"


def training(*rows):
    columns = "subject_id predicate_id object_id mapping_justification predicate_modifier"
    return sssom("train.sssom.tsv", *rows, columns=columns)


def test_the_output_and_the_summary_name_the_kinds(cli, sides):
    options = ["--model", "none", "--encoder", "none", "--threshold", "0.05", "--kinds", ",".join(KINDS)]
    ran = cli("align", *sides, "-o", "out.sssom.tsv", *options)
    assert "Mapped 3 classes, 2 object properties, 1 data property, 2 individuals" in ran.out
    written = alignprompt.read_mappings("out.sssom.tsv").set_index("source")[["kind", "subject_type", "object_type"]]
    assert written.loc[S + "born"].tolist() == ["data property", "owl data property", "owl data property"]
    assert written.loc[S + "emma"].tolist() == ["individual", "owl named individual", "owl named individual"]


def test_sssom_py_accepts_every_type(sides):
    parsers = pytest.importorskip("sssom.parsers", reason="needs sssom, from the peers extra")
    validators = pytest.importorskip("sssom.validators")
    text = sides[0].read_text().replace(":sequel a owl:ObjectProperty;", ":sequel r:domain :Book;")
    source = write("s.ttl", text.replace(":Map a owl:Class", ":Map a <http://www.w3.org/2004/02/skos/core#Concept>"))
    alignprompt.align(source, sides[1], "out.sssom.tsv", kinds=KINDS, **OFFLINE)
    read = parsers.parse_sssom_table("out.sssom.tsv")
    assert read.df["subject_type"].nunique() == 6
    assert not any(report.results for report in validators.validate(read).values())


def test_a_files_own_column_named_kind_is_kept(cli):
    columns = "subject_id predicate_id object_id subject_type kind"
    path = sssom("in.sssom.tsv", "s:a | rdfs:subPropertyOf | t:a | rdf property | loose", columns=columns)
    cli("convert", path, "out.sssom.tsv")
    read = alignprompt.read_mappings("out.sssom.tsv")
    assert read.loc[0, ["relation", "kind", "sssom_kind"]].tolist() == ["<", "property", "loose"]


def test_a_property_with_one_iri_on_both_sides_is_counted_and_not_written(sides):
    shared = "<http://example.org/title> a owl:DatatypeProperty ."
    result = alignprompt.align(*(write(path, path.read_text() + shared) for path in sides), **OFFLINE)
    assert (result.shared, result.shared_by_kind) == (1, {"data property": 1})
    assert "http://example.org/title" not in set(result.mappings["source"])


def test_files_of_properties_alone_are_aligned_and_scored(sides):
    lines = [line for line in LIBRARY.splitlines() if line.startswith(("@", ":sequel", ":born"))]
    source, target = (
        write(path, "\n".join([f"@prefix : <{iri}> .", *lines])) for path, iri in zip(sides, (S, T), strict=True)
    )
    found = alignprompt.align(source, target, run_folder="run", **OFFLINE)
    assert alignprompt.evaluate(found, table("sequel", "born"), source=source, target=target).f1 == 1


def test_asking_only_for_a_kind_that_a_side_lacks_is_warned_of(sides, caplog):
    plain = write("plain.csv", "label\nbook")
    assert not len(alignprompt.align(sides[0], plain, kinds="properties", **OFFLINE))
    assert "plain.csv: has no properties" in caplog.text


@pytest.mark.parametrize("kinds", ["classes", "properties", ",".join(KINDS)])
def test_training_rows_of_any_kind_come_through(sides, caplog, kinds):
    train = training(row("author", "sequel"), row("emma", "austen"), row("Map", "Book"), row("born", "born", "Not"))
    found = alignprompt.align(*sides, "out.sssom.tsv", train=train, kinds=kinds, run_folder="run", **OFFLINE).mappings
    given = found.set_index("source").loc[[S + "author", S + "emma", S + "Map"]]
    assert given["target"].tolist() == [T + "sequel", T + "austen", T + "Book"]
    assert given["kind"].tolist() == ["object property", "individual", "class"]
    assert (S + "born", T + "born") not in pairs_of(found)
    assert "left out" not in caplog.text


def test_a_conflict_is_refused_in_a_kind_that_is_not_matched(sides):
    with pytest.raises(alignprompt.AlignPromptError, match="both accepted and rejected"):
        alignprompt.align(*sides, train=training(row("emma", "emma"), row("emma", "emma", "Not")), **OFFLINE)


def test_evaluate_scores_each_kind(cli, sides):
    alignprompt.write_mappings(table(*NAMES), "reference.tsv")
    write("found.tsv", "source\ttarget\ns:Author\tt:Author\ns:author\tt:author\ns:emma\tt:austen")
    arguments = ["evaluate", "found.tsv", "reference.tsv", "--source", sides[0], "--target", sides[1]]
    ran = cli(*arguments, "--json", "--semantic", "wu-palmer")
    counts = {kind: [own["tp"], own["fp"], own["fn"]] for kind, own in json.loads(ran.out)["by_kind"].items()}
    assert counts == {"classes": [1, 0, 2], "properties": [1, 0, 2], "individuals": [0, 1, 2]}
    assert ran.err == ""
    assert "properties 1.000 0.333 0.500 1 0 2" in " ".join(cli(*arguments).out.split())
    assert "1 right, 0 wrong, 2 missed" in cli(*arguments, "--classes-only").out


@pytest.mark.parametrize(
    ("name", "worded"),
    [
        ("Author", "'author'"),
        ("author", "'written by' (a property; domain: book or map; range: author)"),
        ("born", "'birth date' (a property; range: date)"),
        ("emma", "'Emma' (an individual; type: book)"),
    ],
)
def test_a_prompt_says_what_is_no_class(sides, name, worded):
    asked = alignprompt.prompt(*sides, f"s:{name}", T + name, base="short")
    assert asked == f"Are {worded} and {worded} equivalent? yes or no"


def test_examples_are_of_the_pairs_own_kind_first(sides):
    source, target = (alignprompt.load(path, kinds=KINDS) for path in sides)
    book, sequel, author, born = (source.find(S + name) for name in ("Book", "sequel", "author", "born"))
    examples = [Example(sequel, sequel, True), Example(book, book, True), Example(born, born, True)]
    prompter = Prompter(source, target, PromptConfig(examples=1), examples)
    assert "Are 'book' and 'book'" in prompter.prompt(0, 0)
    assert "Are 'sequel'" in prompter.prompt(author, author)


def test_controls_stay_within_one_kind(sides):
    source, target = (alignprompt.load(path, kinds=KINDS) for path in sides)
    matcher = Matcher.of(Problem(source, target), MatchOptions(encoder="none"))
    controls = choose_controls(matcher.context, Pairs.listed((number, number) for number in range(len(source))), 10)
    assert len({source.kinds[question.source] for question in controls.others}) > 1
    assert all(source.kinds[question.source] == target.kinds[question.target] for question in controls.others)


def test_rank_scores_the_kinds_that_the_lists_name(sides):
    lists = [(S + own, T + own, (T + other, T + own)) for own, other in (("emma", "austen"), ("author", "sequel"))]
    pd.DataFrame(lists, columns=["SrcEntity", "TgtEntity", "TgtCandidates"]).to_csv("lists.tsv", sep="\t", index=False)
    ranked = alignprompt.rank(*sides, "lists.tsv", **OFFLINE)
    assert [own.candidates[0] for own in ranked.lists] == [T + "emma", T + "author"]


@pytest.mark.parametrize("given", ["pairs", "reference"])
def test_experiments_and_the_gate_take_any_kind(cli, server, sides, given):
    write("pairs.tsv", "source\ttarget\tmatch\ns:author\tt:author\t1\ns:emma\tt:emma\t1\ns:emma\tt:austen\t0")
    path = write("e.toml", f'source = "s.ttl"\ntarget = "t.ttl"\n{given} = "pairs.tsv"\nmodels = ["openai:gpt-6-luna"]')
    prompts = alignprompt.ablate(path).replies["prompt"]
    assert prompts.str.count("a property").max() == prompts.str.count("an individual").max() == 2
    cli("check", path, "--update")
    cli("check", path, "--replay")


def test_repair_leaves_mappings_of_other_kinds(sides):
    pytest.importorskip("deeponto", reason="needs deeponto, from the peers extra")
    if not shutil.which("java"):
        pytest.skip("needs Java")
    found = alignprompt.align(*sides, kinds=KINDS, repair=True, **OFFLINE)
    assert pairs_of(found.mappings) == pairs_of(alignprompt.read_mappings(table(*NAMES)))


def test_the_review_page_shows_and_filters_kinds(page, sides):
    train = training(row("emma", "austen", "Not"))
    alignprompt.align(*sides, run_folder="all", kinds=KINDS, train=train, **OFFLINE)
    page.goto(Path("all/report.html").resolve().as_uri())
    page.select_option("#kind", "individual")
    assert page.inner_text("#count") == "2 shown"
    assert "Types" in page.inner_text("#classes")
    page.select_option("#kind", "object property")
    page.fill("#search", "written")
    assert "Domain book · map book · map Range author" in " ".join(page.inner_text("#classes").split())
    page.click("#accept")

    alignprompt.align(*sides, run_folder="fewer", train=train, **OFFLINE)
    page.goto(Path("fewer/report.html").resolve().as_uri())
    with page.expect_download() as download:
        page.click("#export")
    download.value.save_as("reviewed.sssom.tsv")
    reviewed = alignprompt.read_mappings("reviewed.sssom.tsv")
    assert reviewed[["kind", "negated"]].to_numpy().tolist() == [["individual", True], ["object property", False]]
