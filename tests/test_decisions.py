"""What a person decided steers a run, comes through it, and is never overwritten."""

import json
from pathlib import Path

import pandas as pd
import pytest
from samples import OBO, sssom, turtle, write

import alignprompt
from alignprompt.errors import InputError
from alignprompt.mappings import pairs_of
from alignprompt.workflows.preparation import Preparation

S, T = "http://example.org/s#", "http://example.org/t#"
MANUAL = "semapv:ManualMappingCuration"
SIGNED = "subject_id predicate_id object_id mapping_justification author_id comment confidence predicate_modifier"
PLAIN = ("--model", "none", "--encoder", "none")
ALIGN = ("align", "s.ttl", "t.ttl", *PLAIN)


@pytest.fixture(autouse=True)
def trees(isolated):
    for name in ("s.ttl", "t.ttl"):
        turtle(name, {"a": "oak", "b": "elm", "c": "birch"})


def aligned(source="s.ttl", target="t.ttl", **given):
    return alignprompt.align(source, target, model="none", encoder="none", **given)


@pytest.mark.parametrize(
    "cells",
    [MANUAL, "semapv:MappingReview", "semapv:LexicalMatching | orcid:1", "semapv:LexicalMatching | | | | Not"],
)
def test_no_command_overwrites_a_decision(cli, cells):
    path = sssom("kept.sssom.tsv", f"s:a | skos:exactMatch | t:a | {cells}", columns=SIGNED)
    before = path.read_bytes()
    write("plain.tsv", f"SrcEntity\tTgtEntity\n{S}a\t{T}a\n")
    # The ontologies are absent: the refusal comes before they are read.
    for command in (
        ["align", "no.ttl", "no.ttl", "-o"],
        ["rank", "no.ttl", "no.ttl", "no.tsv", "-o"],
        ["convert", "plain.tsv"],
    ):
        assert f"{path}: overwriting it would lose 1 rows" in cli(*command, path, code=2).err
    with pytest.raises(InputError, match="a person decided"):
        Preparation([path])
    assert path.read_bytes() == before
    cli("convert", "plain.tsv", path, "--overwrite")
    assert path.read_bytes() != before


def test_python_overwrites_a_decision_only_when_told(cli):
    row = f"s:a | skos:exactMatch | t:a | {MANUAL} | orcid:1"
    path, result = sssom("kept.sssom.tsv", row, columns=SIGNED), aligned()
    table = alignprompt.read_mappings(path)
    for changed in (table.head(0), table.assign(negated=True), table.assign(relation="<"), table.assign(author_id="")):
        with pytest.raises(InputError, match="a person decided"):
            alignprompt.write_mappings(changed, path)
    alignprompt.write_mappings(pd.concat([table, result.mappings]), path)
    with pytest.raises(InputError, match="a person decided"):
        result.write(path)
    result.write(path, overwrite=True)
    result.write(path)
    cli(*ALIGN, "-o", sssom("kept.sssom.tsv", row, columns=SIGNED), "--overwrite")


def test_a_format_without_authors_cannot_carry_a_decision(cli):
    row = f"s:a | skos:exactMatch | t:a | {MANUAL}"
    assert "a person decided" in cli("convert", sssom("in.sssom.tsv", row), sssom("named.tsv", row), code=2).err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_cannot_be_read_is_not_overwritten(cli, encoding):
    path = sssom("kept.sssom.tsv", f"undeclared:a | skos:exactMatch | t:a | {MANUAL}")
    path.write_text(path.read_text(), encoding=encoding)
    assert "may hold a person's decisions" in cli(*ALIGN, "-o", path, code=2).err


def test_a_run_may_be_repeated_while_it_carries_the_decisions(cli, server):
    train = sssom(
        "train.sssom.tsv", f"s:a | skos:broadMatch | t:a | {MANUAL}", f"s:b | skos:exactMatch | t:b | {MANUAL}"
    )
    for _ in range(2):
        cli(*ALIGN, "--train", train, "-o", "out.sssom.tsv", "--run-folder", "run")
    assert alignprompt.read_mappings("run/mappings.tsv")["relation"].tolist() == ["<", "=", "="]
    sssom("train.sssom.tsv", f"s:b | skos:exactMatch | t:b | {MANUAL}")
    hosted = ("--model", "openai:gpt-6-luna", "--train", train)
    assert "would lose 1 rows" in cli("align", "s.ttl", "t.ttl", *hosted, "-o", "out.sssom.tsv", code=2).err
    assert not server.requests


@pytest.mark.parametrize("predicate", ["skos:broadMatch", "skos:narrowMatch", "skos:closeMatch", "rdfs:subClassOf"])
def test_another_relation_is_kept_and_not_proposed_as_exact(cli, predicate):
    train = sssom("train.sssom.tsv", f"s:a | {predicate} | t:a | {MANUAL}")
    cli(*ALIGN, "--train", train, "-o", "out.sssom.tsv")
    table = alignprompt.read_mappings("out.sssom.tsv")
    assert table["sssom_predicate_id"].tolist() == [predicate, "skos:exactMatch", "skos:exactMatch"]
    assert table["sssom_subject_id"].tolist() == ["s:a", "s:b", "s:c"]
    ran = cli(*ALIGN, "--train", train, "-o", "out.tsv")
    assert "Bio-ML TSV cannot hold 1 mappings with the relation" in ran.err
    assert "Wrote 2 mappings" in ran.out


def test_a_training_row_keeps_its_provenance():
    train = sssom(
        "train.sssom.tsv",
        f"s:a | owl:equivalentClass | t:a | {MANUAL} | orcid:1 | saw the acorns | 0.70",
        f"s:b | skos:exactMatch | t:b | {MANUAL} | orcid:2",
        columns=SIGNED,
        metadata="mapping_set_id: https://example.org/old\nmapping_date: 2020-02-02",
    )
    aligned(train=train).write("out.sssom.tsv")
    table = alignprompt.read_mappings("out.sssom.tsv")
    columns = ["sssom_predicate_id", "justification", "author_id", "evidence", "sssom_confidence", "mapping_date"]
    first, second, proposed = table[columns].to_numpy().tolist()
    assert first == ["owl:equivalentClass", MANUAL, "orcid:1", "saw the acorns", "0.70", "2020-02-02"]
    assert second == ["skos:exactMatch", MANUAL, "orcid:2", "", "", "2020-02-02"]
    assert (proposed[1], proposed[2], proposed[5]) == ("semapv:CompositeMatching", "", "")
    assert table.attrs["metadata"]["curie_map"]["orcid"] == "https://orcid.org/"
    assert table.attrs["metadata"]["mapping_set_id"] != "https://example.org/old"


@pytest.mark.parametrize("rows", [[], [f"s:a | skos:exactMatch | sssom:NoTermFound | {MANUAL}"]])
def test_a_training_file_may_have_no_pairs(rows):
    assert len(aligned(train=sssom("train.sssom.tsv", *rows), run_folder="run")) == 3


def test_a_deprecated_pair_leaves_its_target_free():
    source = write("s.csv", "id,label,deprecated\nX:1,old oak,true\nX:2,oak,false\n")
    train = pd.DataFrame({"source": ["X:1"], "target": [T + "a"]})
    assert pairs_of(aligned(source, train=train).mappings) == {(OBO + "X_2", T + "a")}


def test_a_class_on_both_sides_is_counted_and_not_written(cli):
    write("s.csv", "id,label\nX:1,tree\nA:1,oak\n")
    write("t.csv", "id,label\nX:1,woody plant\nB:1,oak\nB:2,tree\n")
    ran = cli("align", "s.csv", "t.csv", *PLAIN, "-o", "out.tsv", "--run-folder", "run")
    assert "1 class has the same IRI on both sides" in ran.out
    assert pairs_of(alignprompt.read_mappings("out.tsv")) == {(OBO + "A_1", OBO + "B_1")}
    assert json.loads(Path("run/run.json").read_text())["summary"]["shared"] == 1
    lists = write("lists.tsv", "SrcEntity\tTgtEntity\tTgtCandidates\nX:1\tX:1\t['B:2', 'X:1']")
    (ranked,) = alignprompt.rank("s.csv", "t.csv", lists, model="none", encoder="none").lists
    assert (ranked.candidates[0], ranked.scores[0]) == ("X:1", 1)
