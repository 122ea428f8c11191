"""One small ontology in every syntax, with imports, and with the reading options."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pyhornedowl
import pyoxigraph
import pytest
from samples import OBO, write

import alignprompt
from alignprompt.ontology.description import describe_entity
from alignprompt.storage import files

PREFIXES = """@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://purl.obolibrary.org/obo/> .
"""
TURTLE = (
    PREFIXES
    + """skos:altLabel a owl:AnnotationProperty .
:G_1 a owl:Class; rdfs:label "tool" .
:G_2 a owl:Class; rdfs:label "spade, flat"; skos:altLabel "digger", "spáde"; rdfs:subClassOf :G_1 .
"""
)
ROWS = [
    ["id", "label", "synonyms", "parents"],
    ["G:1", "tool", "", ""],
    ["G:2", "spade, flat", "digger|spáde", "G:1"],
]
GRAPH = {
    "nodes": [
        {"id": OBO + "G_1", "lbl": "tool", "type": "CLASS"},
        {
            "id": OBO + "G_2",
            "lbl": "spade, flat",
            "type": "CLASS",
            "meta": {"synonyms": [{"pred": "hasExactSynonym", "val": text} for text in ("digger", "spáde")]},
        },
        {"id": OBO + "BFO_0000050", "lbl": "part of", "type": "PROPERTY"},
    ],
    "edges": [{"sub": OBO + "G_2", "pred": "is_a", "obj": OBO + "G_1"}],
}


def rdf(syntax):
    return pyoxigraph.serialize(
        pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE), format=getattr(pyoxigraph.RdfFormat, syntax)
    )


def owl(syntax):
    return pyhornedowl.open_ontology_from_string(rdf("RDF_XML").decode(), "rdf").save_to_string(syntax)


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def classes(path, **options):
    ontology = alignprompt.load(path, **options)
    return [describe_entity(ontology, number) for number in range(len(ontology))]


SYNTAXES = {
    "RDF/XML": lambda: rdf("RDF_XML"),
    "N-Triples": lambda: rdf("N_TRIPLES"),
    "JSON-LD": lambda: rdf("JSON_LD"),
    "OWL/XML": lambda: owl("owx"),
    "functional": lambda: owl("ofn"),
    "Manchester": lambda: owl("omn"),
    "OBO Graphs": lambda: json.dumps({"graphs": [GRAPH]}),
    "SKOS": lambda: (
        TURTLE.replace("owl:Class", "skos:Concept")
        .replace("rdfs:label", "skos:prefLabel")
        .replace("rdfs:subClassOf", "skos:broader")
    ),
    "zip": lambda: zipped({"README.md": "Read me", "__MACOSX/._a.ttl": "\0", "in/a.ttl": TURTLE}),
    "TSV": lambda: "\n".join(map("\t".join, ROWS)),
    "CSV": lambda: (
        "\ufeffGarden terms\r\n\r\nID,Label,Synonyms,Parent\r\n"
        'G:1,tool\r\n,,,\r\nG:2,"spade, flat",digger; spáde,Tool\r\n'
    ),
    "a row a synonym": lambda: (
        "id;name;synonym;parent\nG:1;tool\nG:2;spade, flat;digger;G:1\nG:2;spade, flat;spáde;G:1"
    ),
    "xlsx": lambda: workbook(notes=[["About"]], terms=[["Garden terms"], [], *ROWS]),
}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_every_syntax_gives_the_same_classes_whatever_the_files_name(syntax):
    assert classes(write("garden.owl", SYNTAXES[syntax]())) == classes(write("garden.ttl", TURTLE))


@pytest.mark.parametrize("syntax", ["RDF/XML", "JSON-LD", "OWL/XML", "functional", "OBO Graphs", "zip", "xlsx"])
def test_a_file_that_is_cut_off_is_refused(cli, syntax):
    assert "cut.owl" in cli("inspect", write("cut.owl", SYNTAXES[syntax]()[:-40]), code=2).err


def test_a_plain_list_of_terms_is_mapped_to_an_ontology():
    found = alignprompt.align(
        write("mine.csv", "Term\nTools\ndigger\n#1 rake"),
        write("garden.ttl", TURTLE),
        "o.sssom.tsv",
        model="none",
    )
    assert found.mappings[["source_label", "target"]].to_numpy().tolist() == [
        ["Tools", OBO + "G_1"],
        ["digger", OBO + "G_2"],
    ]
    assert "mine:digger" in Path("o.sssom.tsv").read_text()
    assert len(alignprompt.load("mine.csv")) == 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "spade\nrake", "no classes found; a table needs a header"),
        ("a.csv", "label\n", "no classes"),
        ("a.csv", "spade\n" * 20 + "Name\nrake", "line 21 reads like the header"),
        ("a.csv", "id,label,parent\n1,oak,\n2,oak,\n3,twig,oak", "several terms are labelled 'oak'"),
        ("a.xlsx", workbook(one=ROWS, two=ROWS), "the sheets one and two"),
        ("a.zip", zipped({"a.ttl": TURTLE, "b.ttl": TURTLE}), "several ontologies"),
        ("a.zip", zipped({"README": "x"}), "no classes"),
        ("a.json", json.dumps({"graphs": [{"nodes": [{"id": "a:b", "type": "KLASS"}]}]}), "unknown type KLASS"),
        ("a.xlsx", workbook(one=[["spade"], ["rake"]]), "no classes"),
        ("a.json", '{"@context": "http://127.0.0.1:9/context", "@id": "a:b"}', "never loaded"),
        ("a.json", '{"@context": [{"b": "a:"}, "http://127.0.0.1:9/context"], "@id": "a:b"}', "context"),
        ("a.json", '{"a":' * 5000 + "1" + "}" * 5000, "nested deeper"),
        ("a.json", "[[" * 50_000, "a.json"),
        ("a.ofn", "Ontology(" + "ObjectComplementOf(" * 50_000, "nested deeper"),
        ("a.owl", "<a >" * 5000 + "</a>" * 5000, "depth"),
        (
            "a.owl",
            '<!DOCTYPE a [<!ENTITY e0 "ha">'
            + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
            + "]><a>&e10;</a>",
            "amplification",
        ),
        (
            "a.owl",
            PREFIXES + ":o a owl:Ontology; owl:imports :absent .",
            "no classes found; they may be in its imports",
        ),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(cli, name, content, cause):
    err = cli("inspect", write(name, content), code=2).err
    assert name in err
    assert cause in err


def test_an_archive_that_unpacks_past_the_limit_is_refused(cli, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1 << 24)
    assert "larger than the limit" in cli("inspect", write("a.zip", zipped({"a.ttl": " " * (1 << 25)})), code=2).err


IMPORTING = {
    "main.ttl": PREFIXES + "<http://x.org/main> a owl:Ontology; owl:imports <http://x.org/beside.owl>, "
    "<http://x.org/listed>, <http://x.org/far> ."
    ':G_3 rdfs:label "hoe"; rdfs:subClassOf :G_1, :H_1 .',
    "beside.owl": TURTLE + "<http://x.org/beside.owl> owl:imports <http://x.org/main.ttl> .",
    "parts/other.obo": "[Term]\nid: H:1\nname: metal thing",
    "catalog-v001.xml": '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
    '<uri name="http://x.org/listed" uri="parts/other.obo"/>'
    '<uri name="http://x.org/far" uri="http://127.0.0.1:9/far"/></catalog>',
}


@pytest.mark.parametrize("given", ["folder/main.ttl", "all.zip"])
def test_local_imports_are_followed_and_others_named(cli, given):
    for name, text in IMPORTING.items():
        write(f"folder/{name}", text)
    write("all.zip", zipped(IMPORTING))
    ran = cli("inspect", given, "--jsonl")
    assert [json.loads(line)["label"] for line in ran.out.splitlines()] == [
        "tool",
        "spade, flat",
        "hoe",
        "metal thing",
    ]
    assert ran.err.endswith("are left out: http://x.org/far\n")


def test_the_language_and_further_name_properties(cli):
    path = write(
        "a.ttl",
        PREFIXES + ':G_1 a owl:Class; rdfs:label "spade"@en, "Spaten"@de-AT, "bêche"@fr; :G_nick "Schaufel"@de .',
    )
    found = json.loads(cli("inspect", path, "--jsonl", "--language", "de", "--name-property", "G:nick").out)
    assert (found["label"], found["synonyms"]) == ("Spaten", ["Schaufel"])
    assert "nothing has the name property G:typo" in cli("inspect", path, "--name-property", "G:typo").err
    for text in (
        '[Term]\nid: G:1\nname: spade\nproperty_value: nick "digger" xsd:string',
        "id,label,Nick\nG:1,spade,digger",
    ):
        assert classes(write("a.txt", text), name_properties=["nick"])[0]["synonyms"] == ("digger",)


def test_a_branch_limits_what_is_aligned(cli):
    path = write("garden.ttl", TURTLE)
    copy = write("copy.ttl", TURTLE.replace("G_", "H_"))
    cli("align", copy, path, "-o", "out.tsv", "--model", "none", "--target-branch", "G:2")
    assert alignprompt.read_mappings("out.tsv")["target"].tolist() == [OBO + "G_2"]
