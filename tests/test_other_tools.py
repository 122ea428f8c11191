"""Other libraries' objects, scorers and validators, each with the real library."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from samples import CLINIC, REFERENCE, REGISTRY, experiment, write

import alignprompt
from alignprompt.mappings import pairs_of
from alignprompt.ontology import axioms
from alignprompt.ontology.description import describe_entity

PREFIXES = "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> .\n"


def needs(library, java=False):
    if find_spec(library) is None:
        pytest.skip(f"needs {library}, from the peers extra")
    if java and not shutil.which("java"):
        pytest.skip("needs Java")


def assert_stands_for_the_file(given):
    ours, theirs = alignprompt.load(CLINIC), alignprompt.load(given)
    assert [describe_entity(theirs, n) for n in range(len(theirs))] == [
        describe_entity(ours, n) for n in range(len(ours))
    ]
    assert alignprompt.align(given, REGISTRY, model="none", run_folder="run").mappings.equals(
        alignprompt.align(ours, REGISTRY, model="none").mappings
    )
    assert alignprompt.Similarity(given).ic().equals(alignprompt.Similarity(ours).ic())
    path = write("e.toml", f"reference = '{REFERENCE}'\nnegatives = 0")
    assert alignprompt.ablate(path, source=given, target=REGISTRY, dry_run=True).spending[0].questions == 51


@pytest.fixture
def clinic_owl():
    rdflib = pytest.importorskip("rdflib", reason="needs rdflib, from the peers extra")
    graph = (
        rdflib.Graph()
        .parse(CLINIC)
        .add((rdflib.URIRef("https://example.org/clinic"), rdflib.RDF.type, rdflib.OWL.Ontology))
    )
    return write("clinic.owl", graph.serialize(format="xml"))


def test_rdflib(clinic_owl):
    import rdflib

    assert_stands_for_the_file(rdflib.Graph().parse(clinic_owl))
    found = alignprompt.align(CLINIC, REGISTRY, model="none")
    graph = found.to_rdflib()
    assert {tuple(map(str, pair)) for pair in graph.subject_objects(rdflib.SKOS.exactMatch)} == pairs_of(found.mappings)
    assert len(set(graph.subjects(rdflib.RDF.type, rdflib.OWL.Axiom))) == len(found)


def test_owlready2(clinic_owl):
    needs("owlready2")
    import owlready2

    assert_stands_for_the_file(owlready2.World().get_ontology(clinic_owl.as_uri()).load())


# DeepOnto starts a JVM, which would take over this process's signals.
WITH_DEEPONTO = """
import json, sys, alignprompt
sys.path.insert(0, sys.argv[1])
from test_other_tools import *
found = alignprompt.align(CLINIC, REGISTRY, model="none")
predicted = found.to_deeponto()
from deeponto.align.evaluation import AlignmentEvaluator
from deeponto.align.mapping import ReferenceMapping
from deeponto.onto import Ontology
assert_stands_for_the_file(Ontology("clinic.owl", "struct"))
reference = ReferenceMapping.read_table_mappings(str(REFERENCE))
print(json.dumps([AlignmentEvaluator.f1(predicted, reference, null) for null in ([], reference[:20])]))
"""


def test_deeponto(clinic_owl):
    needs("deeponto", java=True)
    command = [sys.executable, "-c", WITH_DEEPONTO, Path(__file__).parent]
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    found, reference = alignprompt.align(CLINIC, REGISTRY, model="none"), alignprompt.read_mappings(REFERENCE)
    for theirs, train in zip(json.loads(ran.stdout.splitlines()[-1]), (None, reference[:20]), strict=True):
        ours = alignprompt.evaluate(found, reference, train=train)
        assert theirs == pytest.approx({"P": ours.precision, "R": ours.recall, "F1": ours.f1}, abs=6e-4)


def test_something_else_is_no_ontology():
    with pytest.raises(alignprompt.AlignPromptError, match="a dict is not an ontology"):
        alignprompt.load({})


def test_the_official_scorer_reads_our_files_and_agrees():
    needs("oaei_bioml_eval")
    from oaei_bioml_eval.equivalence.report import score_global_files

    reference = alignprompt.read_mappings(REFERENCE)
    alignprompt.write_mappings(reference[5:].assign(relation=["?"] * 6 + ["="] * 40), "reference.rdf")
    for name in ("out.rdf", "out.tsv"):
        ours = alignprompt.evaluate(alignprompt.align(CLINIC, REGISTRY, name, model="none"), "reference.rdf")
        theirs = score_global_files(name, "reference.rdf")
        assert [theirs[f"{own}_coherent"] for own in ("precision", "recall", "f1")] == pytest.approx(
            [ours.precision, ours.recall, ours.f1]
        )


def test_sssom_validates_what_we_write():
    needs("sssom")
    table = alignprompt.align(CLINIC, REGISTRY, model="none").mappings
    alignprompt.write_mappings(table.assign(negated=table.index == 3), "out.sssom.tsv")
    broken = write(
        "broken.sssom.tsv",
        Path("out.sssom.tsv").read_text().replace("semapv:CompositeMatching", "semapv:Guess"),
    )
    program = shutil.which("sssom", path=Path(sys.executable).parent)
    ours, other = (
        subprocess.run([program, "validate", name], capture_output=True, text=True)
        for name in ("out.sssom.tsv", broken)
    )
    assert ours.returncode == 0, ours.stderr
    assert "malformed" not in ours.stderr.lower()
    assert other.returncode or "semapv:Guess" in other.stderr


def test_reasoning_finds_a_parent_that_is_not_stated(cli):
    needs("owlready2", java=True)
    text = """@prefix : <http://x.org/s#> . :o a owl:Ontology; owl:imports <http://127.0.0.1:9/far> .
    :has a owl:ObjectProperty . :Tool a owl:Class . :Blade a owl:Class .
    :Cutter a owl:Class; owl:equivalentClass [a owl:Class;
        owl:intersectionOf (:Tool [a owl:Restriction; owl:onProperty :has; owl:someValuesFrom :Blade])] .
    :Knife a owl:Class; r:subClassOf :Tool, [a owl:Restriction; owl:onProperty :has; owl:someValuesFrom :Blade] ."""
    path = write("s.ttl", PREFIXES + text)
    stated, inferred = (
        json.loads(cli("inspect", path, "--jsonl", *option).out.splitlines()[2]) for option in ([], ["--reason"])
    )
    assert set(inferred["parents"]) - set(stated["parents"]) == {"http://x.org/s#Cutter"}


def test_repair_removes_an_incoherent_mapping(cli):
    needs("deeponto", java=True)
    shared = ':a a owl:Class; r:label "garden plant" . :b a owl:Class; r:label "garden tool" .'
    shared += ' :c a owl:Class; r:label "hoe" .'
    source = write(
        "my files/s.ttl",
        f"{PREFIXES}@prefix : <http://x.org/s#> . {shared} :c r:subClassOf :a . :a owl:disjointWith :b .",
    )
    target = write("my files/t.ttl", f"{PREFIXES}@prefix : <http://x.org/t#> . {shared} :c r:subClassOf :b .")
    stages = alignprompt.align(source, target, model="none", repair=True, threshold=0.05).stages
    assert stages["inversions"] == 3
    assert 0 < stages["repair"] < 3


@pytest.mark.parametrize("option", ["--reason", "--repair"])
def test_without_java_the_extras_say_what_is_missing(cli, monkeypatch, option):
    monkeypatch.setattr(axioms.shutil, "which", lambda _: None)
    err = cli("align", CLINIC, REGISTRY, "-o", "out.tsv", option, code=2).err
    assert "apt install default-jre" in err or "pip install" in err


def test_convert_says_what_a_format_cannot_hold(cli):
    table = alignprompt.read_mappings(REFERENCE)[:4].assign(
        relation=[*"=<?="], negated=[False, False, False, True], evidence="why"
    )
    alignprompt.write_mappings(table, "all.rdf")
    assert "SSSOM cannot hold 1 mappings with the relation ?" in cli("convert", "all.rdf", "o.sssom.tsv").err
    alignprompt.write_mappings(table, "all.sssom.tsv")
    ran = cli("convert", "all.sssom.tsv", "o.tsv")
    assert "Bio-ML TSV cannot hold 1 mappings with the relation <; 1 rejections; justifications; comments" in ran.err
    assert ran.out == "Wrote 1 mappings to o.tsv\n"
    assert cli("convert", REFERENCE, "o.rdf").err == ""
    pd.testing.assert_frame_equal(alignprompt.read_mappings("o.rdf"), alignprompt.read_mappings(REFERENCE))


def test_two_workers_one_killed_midway_answer_as_a_local_run(monkeypatch):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    from alignprompt.models import cluster

    path = experiment(
        '[grid]\ncontext = ["none", "kind_of"]\nlabels = [1, 2]\nconfidence = ["none", "float"]',
        ["flan-t5-small"],
    )
    local = alignprompt.ablate(path).replies
    monkeypatch.setenv("ALIGNPROMPT_CACHE", "second")
    monkeypatch.setattr(cluster, "PROMPTS_A_TASK", 4)
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs={"dashboard": False}
    ) as scheduler:
        address = scheduler.scheduler_address
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--nthreads=1",
            "--no-nanny",
            "--no-dashboard",
            "--host=127.0.0.1",
        ]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        answer, arrived = cluster.ClusterModel.answer, []

        def answer_and_kill(model, prompts):
            for reply in answer(model, prompts):
                arrived.append(reply)
                if len(arrived) == 12:
                    workers[0].kill()
                yield reply

        monkeypatch.setattr(cluster.ClusterModel, "answer", answer_and_kill)
        try:
            with distributed.Client(address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=60)
            remote = alignprompt.ablate(path, scheduler=address).replies
            assert [worker.poll() for worker in workers] == [-9, None]
        finally:
            for worker in workers:
                worker.kill()
    pd.testing.assert_frame_equal(remote, local, atol=1e-4)
    [spending] = alignprompt.ablate(path).spending
    assert spending.cached == spending.questions == len(arrived)
