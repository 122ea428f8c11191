import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CLINIC, REFERENCE, REGISTRY, turtle, write
from simulated_judge import simulated_judge

import alignprompt
from alignprompt.mappings import pairs_of
from alignprompt.mappings.candidate_lists import read_candidate_lists
from alignprompt.matching.evidence import explained_mappings
from alignprompt.matching.matcher import Matcher
from alignprompt.matching.problem import Problem
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.ontology import Ontology
from alignprompt.settings.matching import MatchOptions

TRUTH = pairs_of(alignprompt.read_mappings(REFERENCE))


def labels(source, target, **options):
    table = alignprompt.align(source, target, model="none", **options).mappings
    return set(zip(table["source_label"], table["target_label"], strict=True))


def test_the_demo(cli):
    out = cli("demo", "-o", "here").out
    assert "model-written" in out
    assert "flan-t5-base" in out
    assert alignprompt.evaluate("here/demo.sssom.tsv", REFERENCE).f1 > 0.9


def test_help_imports_nothing_heavy():
    script = (
        "import sys, alignprompt.cli; print([name for name in ('numpy', 'pandas', 'jinja2') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_a_run_leaves_mappings_evidence_and_a_folder(cli):
    out = cli("align", CLINIC, REGISTRY, "-o", "out.sssom.tsv", "--model", "flan-t5-small", "--prompt", "auto").out
    table, [folder] = alignprompt.read_mappings("out.sssom.tsv"), Path("runs").iterdir()
    assert f"Wrote {len(table)} mappings" in out
    assert "AUC on the controls: short" in out
    assert table["confidence"].between(0.4, 1).all()
    assert table["evidence"].all()
    assert table["source"].is_unique
    assert table["target"].is_unique
    manifest = json.loads((folder / "run.json").read_text())
    assert (manifest["format"], set(manifest["inputs"])) == (1, {str(CLINIC), str(REGISTRY)})
    replies = pd.read_json(folder / "replies.jsonl", lines=True)
    assert len(replies) == manifest["summary"]["spending"]["questions"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "out.csv"], ".sssom.tsv"),
        (["-o", "train.tsv", "--train", "train.tsv"], "would be overwritten"),
        (["-o", "out.tsv", "--run-folder", "."], "that no align run wrote"),
        (["-o", "out.tsv", "--threshold", 45], "at most 1"),
        (["-o", "out.tsv", "--prompt", "papre"], "Did you mean 'paper'"),
        ([], "name the file"),
    ],
)
def test_bad_usage_is_refused_with_nothing_lost(cli, arguments, cause):
    kept = [write(name, REFERENCE.read_bytes()) for name in ("train.tsv", "mappings.tsv")]
    assert cause in cli("align", CLINIC, REGISTRY, *arguments, code=2).err
    assert {path.read_bytes() for path in kept} == {REFERENCE.read_bytes()}


def test_the_order_of_the_classes_changes_nothing(cli):
    head, *terms = REGISTRY.read_text().split("[Term]")
    random.Random(0).shuffle(terms)
    for name, target in (("a", REGISTRY), ("b", write("shuffled.obo", "\n[Term]".join([head, *terms])))):
        cli("align", CLINIC, target, "-o", f"{name}.sssom.tsv", "--model", "none")
    assert Path("a.sssom.tsv").read_text() == Path("b.sssom.tsv").read_text()


def test_unrelated_ontologies_give_nothing(cli):
    things = ["violin", "cello", "brass band", "piano tuner", "heart of the orchestra", "type 2 mute"]
    music = turtle("music.ttl", {f"c{number}": name for number, name in enumerate(things)})
    assert "Wrote 0 mappings" in cli("align", CLINIC, music, "-o", "out.sssom.tsv").out


def test_known_mappings_and_rejections_are_kept_to():
    (first, match), (second, other) = sorted(TRUTH)[:2]
    train = pd.DataFrame(
        {"source": [first, second, second], "target": [match, other, match], "negated": [True, True, False]}
    )
    table = alignprompt.align(CLINIC, REGISTRY, model="none", train=train).mappings
    assert pairs_of(table) & {(first, match), (second, other), (second, match)} == {(second, match)}
    with pytest.raises(alignprompt.AlignPromptError, match="both accepted and rejected"):
        alignprompt.align(CLINIC, REGISTRY, model="none", train=pd.concat([train, train.assign(negated=False)]))


def test_a_background_bridges_names():
    shared = {f"c{number}": name for number, name in enumerate(["oak", "birch", "willow", "maple"])}
    source, target = (
        turtle("s.ttl", {**shared, "x": "rowan"}),
        turtle("t.ttl", {**shared, "x": "Sorbus aucuparia"}),
    )
    bridge = write("b.obo", '[Term]\nid: B:1\nname: rowan\nsynonym: "Sorbus aucuparia" EXACT []')
    assert labels(source, target, background=bridge) - labels(source, target) == {("rowan", "Sorbus aucuparia")}


def test_many_to_many_is_an_option():
    shared = {f"c{number}": name for number, name in enumerate(["oak", "birch", "willow", "maple"])}
    source, target = turtle("s.ttl", shared), turtle("t.ttl", {**shared, "x": "Oaks"})
    assert labels(source, target, many_to_many=True, threshold=0.1) >= {("oak", "oak"), ("oak", "Oaks")}
    assert len(labels(source, target, threshold=0.1)) == 4


def test_a_mapping_that_inverts_the_hierarchy_is_dropped():
    source = turtle("s.ttl", {"a": "woody plant", "b": ("hedge shrub", "a")})
    target = turtle("t.ttl", {"a": ("woody plant", "b"), "b": "hedge shrub"})
    stages = alignprompt.align(source, target, model="none", threshold=0.01).stages
    assert (stages["selection"], stages["inversions"]) == (2, 1)


classes = st.lists(
    st.builds(
        EntityRecord,
        label=st.none() | st.text("ab -1é", max_size=6),
        parents=st.lists(st.sampled_from("01234"), max_size=2),
        deprecated=st.booleans(),
        use_in_alignment=st.booleans(),
    ),
    min_size=1,
    max_size=5,
)


@given(classes, classes)
def test_any_two_ontologies_give_a_one_to_one_alignment_of_matchable_classes(left, right):
    source, target = (Ontology.from_records(dict(zip("01234", side, strict=False)), "drawn") for side in (left, right))
    problem = Problem(source, target)
    decision = Matcher.of(problem, MatchOptions(encoder="none")).decide({"yes": simulated_judge(problem, set(), None)})
    table = explained_mappings(decision, np.flatnonzero(decision.chosen), "simulated")
    for ontology, iris in ((source, table["source"]), (target, table["target"])):
        assert iris.is_unique
        assert all(ontology.matchable[ontology.index[iri]] for iri in iris)


def test_rank_orders_lists_without_reading_the_gold(cli):
    pairs, rng = sorted(TRUTH), random.Random(0)
    candidates = [target for _, target in pairs]
    for name, gold in (("true", dict(pairs).get), ("blind", lambda _: "UnMatched")):
        rows = [f"{source}\t{gold(source)}\t{rng.sample(candidates, len(candidates))}\n" for source, _ in pairs]
        lists = write(f"{name}.tsv", "SrcEntity\tTgtEntity\tTgtCandidates\n" + "".join(rows))
        cli("rank", CLINIC, REGISTRY, lists, "-o", f"{name}.out.tsv", "--model", "none")
    true, blind = (read_candidate_lists(f"{name}.out.tsv") for name in ("true", "blind"))
    assert [(row.candidates, row.scores) for row in true] == [(row.candidates, row.scores) for row in blind]
    assert (true[0].answers, sum(blind[0].answers)) == (None, 1)
    assert alignprompt.evaluate("true.out.tsv").mrr > 0.9
    table = alignprompt.rank(CLINIC, REGISTRY, "true.tsv", model="none").table
    assert (list(table), len(table)) == (["source", "target", "score"], len(pairs) ** 2)


@pytest.fixture(scope="module")
def anatomy_f1(data, anatomy):
    reference = alignprompt.read_mappings(data / "anatomy/reference.rdf")
    matcher = Matcher.of(Problem(*anatomy))

    def f1(**accuracies):
        problem = matcher.context.problem
        judges = {name: simulated_judge(problem, pairs_of(reference), value) for name, value in accuracies.items()}
        decision = matcher.decide(judges)
        table = explained_mappings(decision, np.flatnonzero(decision.chosen), "simulated")
        return alignprompt.evaluate(table, reference).f1, decision.judgement

    return f1


def test_anatomy(anatomy_f1):
    assert anatomy_f1()[0] >= 0.905


@pytest.mark.parametrize("accuracy", [None, 0.5, 0.1], ids=["always yes", "random", "contrary"])
def test_a_useless_judge_does_no_harm(anatomy_f1, accuracy):
    assert anatomy_f1(judge=accuracy)[0] >= anatomy_f1()[0] - 0.002


def test_the_good_judge_is_picked_and_helps_within_the_cap(anatomy_f1):
    f1, judgement = anatomy_f1(poor=0.55, good=0.9, constant=None)
    assert judgement.judge == "good"
    assert f1 > anatomy_f1()[0] + 0.01
    assert judgement.controls + len(judgement.asked) <= 4_000


def test_ncit_doid(data, ncit_doid):
    found = alignprompt.align(*ncit_doid, model="none")
    assert alignprompt.evaluate(found, data / "ncit-doid/refs_equiv/full.tsv").f1 >= 0.92
