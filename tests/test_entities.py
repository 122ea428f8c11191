"""Properties, individuals, translations and cross-references, as each syntax states them."""

import json
import shutil

import pyhornedowl
import pyoxigraph
import pytest
from samples import OBO, write

import alignprompt
from alignprompt.ontology import apart_from, individuals
from alignprompt.ontology.description import describe_entity
from alignprompt.settings.reading import KINDS

PREFIXES = """@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> . @prefix schema: <https://schema.org/> .
@prefix : <http://purl.obolibrary.org/obo/> .
"""
EXACT_MATCH = "http://www.w3.org/2004/02/skos/core#exactMatch"
HOLDS = OBO + "g#holds"
GARDEN = f"""{PREFIXES} <{OBO}g.owl> a owl:Ontology .
oio:hasDbXref a owl:AnnotationProperty . skos:exactMatch a owl:AnnotationProperty .
:G_note a owl:AnnotationProperty; rdfs:label "note" .
:G_1 a owl:Class; rdfs:label "tool"; rdfs:comment "It does work."; oio:hasDbXref "FMA:7", "KEGG DRUG:D1";
    skos:exactMatch :X_1; owl:equivalentClass :X_2 .
:G_2 a owl:Class; rdfs:label "shed"; owl:disjointWith :G_1 .
:RO_1 a owl:ObjectProperty; rdfs:label "is near"; oio:hasDbXref "RO:1" .
:RO_2 a owl:ObjectProperty; rdfs:label "lies in"; oio:hasDbXref "RO:2"; rdfs:subPropertyOf :RO_1;
    rdfs:domain :G_1; rdfs:range :G_2; owl:inverseOf <{HOLDS}> .
<{HOLDS}> a owl:ObjectProperty; rdfs:label "holds"; owl:deprecated true .
:G_9 a owl:NamedIndividual, :G_1; rdfs:label "Excalibur" .
"""
GARDEN_OBO = """ontology: g
[Term]
id: G:1
name: tool
comment: It does work.
xref: FMA:7 {source="a"} ! heart
xref: KEGG DRUG:D1 "a note"
property_value: skos:exactMatch X:1
equivalent_to: X:2 ! implement
disjoint_from: G:2
[Term]
id: G:2
name: shed
[Typedef]
id: lies_in
name: lies in
xref: RO:2
is_a: near
domain: G:1
range: G:2
inverse_of: holds
[Typedef]
id: near
name: is near
xref: RO:1
[Typedef]
id: holds
name: holds
is_obsolete: true
[Typedef]
id: G:note
name: note
is_metadata_tag: true
[Instance]
id: G:9
name: Excalibur
instance_of: G:1
"""


def node(iri, label, kind, **meta):
    return {"id": iri if "://" in iri else OBO + iri, "lbl": label, "type": kind, "meta": meta}


def xrefs(*ids):
    return [{"val": own} for own in ids]


GARDEN_GRAPH = {
    "nodes": [
        node(
            "G_1",
            "tool",
            "CLASS",
            comments=["It does work."],
            xrefs=xrefs("FMA:7", "KEGG DRUG:D1"),
            basicPropertyValues=[{"pred": EXACT_MATCH, "val": OBO + "X_1"}, {"pred": OBO + "G_seen", "val": "yes"}],
        ),
        node("G_2", "shed", "CLASS"),
        node("RO_1", "is near", "PROPERTY", xrefs=xrefs("RO:1")),
        node("RO_2", "lies in", "PROPERTY", xrefs=xrefs("RO:2")) | {"propertyType": "OBJECT"},
        node(HOLDS, "holds", "PROPERTY", deprecated=True),
        node("G_note", "note", "PROPERTY") | {"propertyType": "ANNOTATION"},
        node("G_seen", "seen", "PROPERTY"),
        node("IAO_0000115", "definition", "PROPERTY"),
        node("G_9", "Excalibur", "INDIVIDUAL"),
    ],
    "edges": [
        {"sub": OBO + "RO_2", "pred": "subPropertyOf", "obj": OBO + "RO_1"},
        {"sub": OBO + "RO_2", "pred": "inverseOf", "obj": HOLDS},
        {"sub": OBO + "G_9", "pred": "type", "obj": OBO + "G_1"},
    ],
    "domainRangeAxioms": [
        {"predicateId": OBO + "RO_2", "domainClassIds": [OBO + "G_1"], "rangeClassIds": [OBO + "G_2"]}
    ],
    "equivalentNodesSets": [{"nodeIds": [OBO + "G_1", OBO + "X_2"]}],
}


def entities(given, **options):
    ontology = alignprompt.load(given, kinds=KINDS, **options)
    return {iri.removeprefix(OBO): describe_entity(ontology, number) for number, iri in enumerate(ontology.iris)}


def stated(text, **options):
    return entities(write("stated.ttl", PREFIXES + text), **options)


def rdf_xml(turtle):
    triples = pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE)
    return pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.RDF_XML).decode()


def test_the_garden_as_rdf_states_it():
    found = entities(write("g.ttl", GARDEN))
    assert list(found) == ["G_1", "G_2", "G_9", "RO_1", "RO_2", "g#holds"]
    assert found["G_1"]["cross_references"] == ["FMA:7", "KEGG DRUG:D1", OBO + "X_1", OBO + "X_2"]
    assert (found["G_1"]["definition"], found["G_1"]["disjoint_with"]) == ("It does work.", [OBO + "G_2"])
    relation = [found["RO_2"][name] for name in ("kind", "parents", "domain", "range", "inverses")]
    assert relation == ["object property", [OBO + "RO_1"], [OBO + "G_1"], [OBO + "G_2"], [HOLDS]]
    assert found["g#holds"]["deprecated"]
    assert (found["G_9"]["kind"], found["G_9"]["types"]) == ("individual", [OBO + "G_1"])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_obo_gives_the_same_entities(line_end):
    assert entities(write("g.obo", GARDEN_OBO.replace("\n", line_end))) == entities(write("g.ttl", GARDEN))


def test_obo_graphs_give_the_same_entities_but_cannot_state_disjointness():
    expected = entities(write("g.ttl", GARDEN.replace("; owl:disjointWith :G_1", "")))
    assert entities(write("g.json", json.dumps({"graphs": [GARDEN_GRAPH]}))) == expected


WITH_DATA = f"""{GARDEN} :X_2 a owl:Class . :G_2 rdfs:label "Schuppen"@de .
:G_age a owl:DatatypeProperty; rdfs:domain [a owl:Class; owl:unionOf (:G_1 :G_2)]; rdfs:range xsd:int ."""


@pytest.mark.parametrize("syntax", ["owx", "ofn", "omn"])
def test_the_owl_syntaxes_give_the_same_entities(syntax):
    text = pyhornedowl.open_ontology_from_string(rdf_xml(WITH_DATA), "rdf").save_to_string(syntax)
    assert entities(write("g.owl", text)) == entities(write("g.ttl", WITH_DATA))


def test_other_libraries_objects_give_the_same_entities():
    rdflib = pytest.importorskip("rdflib", reason="needs rdflib, from the peers extra")
    owlready2 = pytest.importorskip("owlready2", reason="needs owlready2, from the peers extra")
    path = write("g.owl", rdf_xml(WITH_DATA))
    assert entities(rdflib.Graph().parse(path)) == entities(path)
    assert entities(owlready2.World().get_ontology(path.as_uri()).load(format="rdfxml")) == entities(path)


def test_the_sources_of_an_obo_definition_or_synonym_are_no_cross_references():
    text = '[Term]\nid: G:1\ndef: "A tool." [PMID:1]\nsynonym: "hoe" EXACT [ISBN:2]\nxref: http\\://a.org/b\nxref:\n'
    text += 'XREF:A:1\nproperty_value: skos:closeMatch "B:2" xsd:string'
    assert entities(write("g.obo", text))["G_1"]["cross_references"] == ["A:1", "B:2", "http://a.org/b"]


def test_a_fault_in_a_run_of_synonyms_is_named_by_its_own_line(cli):
    good = '[Term]\nid: G:1\nsynonym: "a" EXACT []\nsynonym: "b \\"c\\"" EXACT []\nsynonym: " d " EXACT []\n'
    assert entities(write("g.obo", good))["G_1"]["synonyms"] == ("a", 'b "c"', "d")
    faulty = write("g.obo", good + 'synonym: "e EXACT []\nsynonym: "f" EXACT []')
    assert "line 6: the text of synonym" in cli("inspect", faulty, code=2).err


def test_a_faulty_typedef_does_not_cost_the_terms(cli):
    ran = cli("inspect", write("g.obo", "[Term]\nid: G:1\nname: a\n[Typedef]\nid: r\ndef: bare\n[Instance]\nname: b"))
    assert "skipped 2 faulty lines of typedefs or instances; line 6" in ran.err


def test_domains_and_ranges():
    found = stated(""":A a owl:Class . :B a owl:Class . :C a owl:Class . :Age a rdfs:Datatype .
        :p a owl:ObjectProperty; rdfs:domain [owl:unionOf (:A [owl:unionOf (:B :C)])]; rdfs:range owl:Thing .
        :q a rdf:Property; schema:domainIncludes :A, :B; schema:rangeIncludes :C, xsd:string .
        :r rdfs:range :Age .""")
    assert (found["p"]["domain"], found["p"]["range"]) == ([OBO + name for name in "ABC"], [])
    assert (found["q"]["kind"], found["q"]["domain"]) == ("property", [OBO + "A", OBO + "B"])
    assert (found["r"]["kind"], found["r"]["datatype"]) == ("data property", OBO + "Age")


def test_what_has_two_kinds_is_a_class_first_and_an_individual_last():
    found = stated(""":A a owl:Class, owl:ObjectProperty, owl:NamedIndividual .
        :p a owl:ObjectProperty, :A; rdfs:subPropertyOf :A .""")
    assert [own["kind"] for own in found.values()] == ["class", "object property"]
    assert not alignprompt.load("stated.ttl", kinds=KINDS).is_a.parents.nnz


def test_lists_of_disjoint_classes():
    found = stated(""":A a owl:Class . :B a owl:Class . :C a owl:Class . :D a owl:Class .
        [] a owl:AllDisjointClasses; owl:members (:A :B :C) . [] a owl:AllDifferent; owl:members (:A :D) .""")
    assert [len(own["disjoint_with"]) for own in found.values()] == [2, 2, 2, 0]


def test_annotation_properties_and_the_carriers_of_names_are_no_entities():
    found = stated(""":note a owl:AnnotationProperty, rdf:Property; rdfs:domain :A .
        :A a skos:Concept; xl:prefLabel :n1, :n2; oio:hasDbXref :x .
        :n1 a xl:Label, owl:NamedIndividual; xl:literalForm "oak"@en . :n2 xl:literalForm "Eiche"@DE .
        :x a oio:DbXref, owl:NamedIndividual; rdfs:label "FMA:7" . :Far owl:equivalentClass :A .""")
    assert list(found) == ["A"]
    assert (found["A"]["label"], found["A"]["cross_references"]) == ("oak", ["FMA:7", OBO + "Far"])
    assert found["A"]["translations"] == [{"language": "de", "scope": "label", "text": "Eiche"}]


def test_retired_properties():
    found = stated(""":p a owl:DeprecatedProperty . :q a owl:ObjectProperty; rdfs:subPropertyOf oio:ObsoleteProperty .
        :r a owl:ObjectProperty; owl:deprecated true; :IAO_0100001 :s . :s a owl:ObjectProperty .""")
    assert [own["deprecated"] for own in found.values()] == [True, True, True, False]
    assert alignprompt.load("stated.ttl", kinds="properties").find(OBO + "r") == 3


def test_comments_define_only_the_kinds_that_have_few_definitions():
    found = stated(""":A a owl:Class; skos:definition "An a." . :B a owl:Class; rdfs:comment "To do." .
        :p a rdf:Property; rdfs:comment "Joins." . :i a :A; rdfs:comment "One." .""")
    assert [own["definition"] for own in found.values()] == ["An a.", None, "One.", "Joins."]


OAK = """:G_1 a owl:Class; rdfs:label "oak"@en, "Eiche"@de; skos:altLabel "Eichbaum"@de, "Quercus";
    oio:hasDbXref "A:1", "B:2" . :G_2 a owl:Class; rdfs:label "Ulme"@de ."""


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("headers", ["label@en,label@de,synonyms@de", "Label_EN ,Name (de) ,synonyms_de"])
def test_a_term_list_has_languages_and_cross_references(headers, language):
    table = write("t.csv", f'id,{headers},synonyms,xrefs\nG:1,oak,Eiche,Eichbaum,Quercus,"A:1, B:2"\nG:2,,Ulme')
    found = entities(table, language=language)
    assert found == stated(OAK, language=language)
    assert found["G_1"]["label"] == {"en": "oak", "de": "Eiche"}[language]


def test_a_column_of_ids_or_numbers_is_no_language(cli):
    [found] = entities(write("t.csv", "label,label_id,term_no,label_fr\noak,7,8,chêne")).values()
    assert found["translations"] == [{"language": "fr", "scope": "label", "text": "chêne"}]
    assert "line 2 has no value under label" in cli("inspect", write("t.csv", "id,label,label_fr\n1,,"), code=2).err


def test_a_file_of_properties_alone_loads_where_they_are_wanted(cli):
    path = write("p.ttl", PREFIXES + ":p a owl:ObjectProperty .")
    assert alignprompt.load(path, kinds="classes,properties").iris == (OBO + "p",)
    with pytest.raises(alignprompt.AlignPromptError, match="no classes found; it declares only properties"):
        alignprompt.load(path)
    assert "object properties 1" in " ".join(cli("inspect", path).out.split())


def test_a_branch_takes_its_own_properties_and_individuals():
    path = write("g.ttl", GARDEN)
    for branch, expected in (("G:1", ["G:1", "G:9", "RO:2"]), ("G:2", ["G:2"])):
        ontology = alignprompt.load(path, branch=branch, kinds=KINDS)
        assert [own for own, wanted in zip(ontology.ids, ontology.matchable, strict=True) if wanted] == expected


def test_entities_refer_to_the_classes_of_an_import():
    write("g.obo", GARDEN_OBO)
    found = stated(":o a owl:Ontology; owl:imports <g.obo> . :hut a :G_2 . :p rdfs:domain :G_2 . :G_2 a owl:Thing .")
    assert found["hut"]["types"] == found["p"]["domain"] == [OBO + "G_2"]
    assert found["G_2"]["kind"] == "class"


def test_reasoning_leaves_properties_and_individuals_as_they_are():
    pytest.importorskip("owlready2", reason="needs owlready2, from the peers extra")
    if not shutil.which("java"):
        pytest.skip("needs Java")
    path = write("g.ttl", GARDEN)
    assert entities(path, reason=True) == entities(path)


def test_the_bare_relations_of_two_files_stay_apart():
    text = "[Term]\nid: G:1\nname: a\n[Typedef]\nid: r\nis_a: s\ndomain: G:1\n[Typedef]\nid: s"
    first, second = (alignprompt.load(write(f"{folder}/g.obo", text), kinds=KINDS) for folder in ("one", "two"))
    for moved in (apart_from(second, [first]), apart_from(second.classes, [first]).with_kinds(KINDS)):
        assert set(moved.iris) & set(first.iris) == {OBO + "G_1"}
        assert (moved.parent_iris(1), moved.tied_to(1, "domain")) == ([moved.iris[2]], [0])


def test_many_individuals_are_read_late_and_alike(monkeypatch):
    path = write("g.ttl", GARDEN)
    at_once = entities(path)
    monkeypatch.setattr(individuals, "_FEW", 1)
    assert entities(path) == at_once


def test_inspect_counts_kinds_and_languages_and_lists_the_chosen_kinds(cli):
    path = write("g.ttl", WITH_DATA)
    counts = " ".join(cli("inspect", path).out.split())
    assert counts.endswith("object properties 3 data properties 1 other properties 0 individuals 1 named in de 1")
    [line] = cli("inspect", path, "--jsonl", "--kinds", "individuals").out.splitlines()
    assert json.loads(line)["label"] == "Excalibur"
    assert len(cli("inspect", path, "--jsonl").out.splitlines()) == 3
