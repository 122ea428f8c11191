"""Properties, individuals and what else files state, as evidence."""

import numpy as np
import pytest
from matching_parts import TREES, Scored

import alignprompt
from alignprompt.matching.stages import schema, statements, wording

PREFIXES = """
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix third: <http://example.org/third/> .
@prefix source: <http://example.org/source#> .
"""
LIBRARY = ":Person a owl:Class . :Book a owl:Class . :Shelf a owl:Class .\n"
KINDS = "classes,properties,individuals"


@pytest.fixture
def files(tmp_path):
    def write(source, target):
        for side, text in (("source", source), ("target", target)):
            (tmp_path / f"{side}.ttl").write_text(f"@prefix : <http://example.org/{side}#> .{PREFIXES}{text}")
        return tmp_path / "source.ttl", tmp_path / "target.ttl"

    return write


@pytest.fixture
def scored(files):
    def score(source, target, kinds="classes,properties", **options):
        return Scored(*(alignprompt.load(path, kinds=kinds) for path in files(source, target)), **options)

    return score


def data(name, domain="Person", datatype="string"):
    return f":{name} a owl:DatatypeProperty ; rdfs:domain :{domain} ; rdfs:range xsd:{datatype} .\n"


def link(name, domain, end):
    return f":{name} a owl:ObjectProperty ; rdfs:domain :{domain} ; rdfs:range :{end} .\n"


def cited(names, first=0):
    return "".join(f":{name} a owl:Class ; skos:exactMatch third:{n} .\n" for n, name in enumerate(names, first))


def test_properties_are_matched_by_default_and_only_with_their_own_sort(files):
    source = LIBRARY + data("birthDate") + data("publisher", "Book") + link("author", "Book", "Person")
    target = LIBRARY + data("dateOfBirth") + link("publisher", "Book", "Person") + link("hasAuthor", "Book", "Person")
    paths = files(source, target + ":Author a owl:Class .")
    mappings = alignprompt.align(*paths, model="none").mappings
    properties = mappings[mappings["kind"] != "class"]
    assert set(zip(properties["source_label"], properties["target_label"], strict=True)) == {
        ("birth date", "date of birth"),
        ("author", "has author"),
    }
    assert len(mappings) == 5
    assert set(alignprompt.align(*paths, model="none", kinds="classes").mappings["kind"]) == {"class"}


@pytest.mark.parametrize("bare", [":birthDate a owl:DatatypeProperty .", ":birthDate a rdf:Property ."])
def test_a_property_needs_no_domain_and_no_sort(scored, bare):
    rdf = "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"
    assert ("birth date", "birth date") in scored(rdf + LIBRARY + bare, LIBRARY + data("birthDate")).mappings()


def test_the_domain_says_which_of_two_namesakes_is_meant(scored):
    titles = data("p001", "Person") + data("p002", "Book") + ':p001 rdfs:label "title" . :p002 rdfs:label "title" .'
    result = scored(LIBRARY + data("title", "Book"), LIBRARY + titles)
    chosen = result.candidates.pairs[result.matcher.decide().chosen]
    assert [result.target.iris[number][-4:] for number in chosen.target[chosen.source == 3]] == ["p002"]


def test_a_namesake_of_another_class_is_no_match(scored):
    pair = "title", "title"
    same, other = (scored(LIBRARY + data("title", "Book"), LIBRARY + data("title", own)) for own in ("Book", "Person"))
    assert same.value(schema.domain_fit, *pair) > other.value(schema.domain_fit, *pair)
    assert pair in same.mappings()
    assert pair not in other.mappings()


@pytest.mark.parametrize(("own", "inverse"), [("hasPart", "isPartOf"), ("owns", "ownedBy"), ("author", "authorOf")])
def test_a_property_is_not_its_inverse(scored, own, inverse):
    result = scored(*(f"{LIBRARY}:{name} a owl:ObjectProperty ." for name in (own, inverse)), encoder="auto")
    assert len(result.mappings()) == 3


def test_an_inverse_is_named_as_such(scored):
    result = scored(LIBRARY + link("author", "Book", "Person"), LIBRARY + link("authorOf", "Person", "Book"))
    assert result.value(wording.contradiction, "author", "author of") == 1


def test_domain_and_range_the_other_way_round_and_another_datatype_are_seen(scored):
    source = LIBRARY + link("loan", "Book", "Person") + data("bound", "Book", "boolean")
    result = scored(source, LIBRARY + link("loan", "Person", "Book") + data("bound", "Book", "date"))
    assert result.value(schema.turned_round, "loan", "loan") == 1
    assert result.value(schema.other_datatype, "bound", "bound") == 1
    assert result.step("schema", "loan", "loan") < 0


def test_matched_properties_speak_for_their_classes(scored):
    def with_properties(owner):
        return "".join(data(name, owner) for name in ("isbn", "pageCount", "bindingType"))

    source = ":Volume a owl:Class . :Shelf a owl:Class ." + with_properties("Volume")
    target = ":BoundVolume a owl:Class . :Shelf a owl:Class ."
    pair = "volume", "bound volume"
    own = scored(source, target + with_properties("BoundVolume"))
    elsewhere = scored(source, target + with_properties("Shelf") + data("weight", "BoundVolume"))
    assert (own.value(schema.matched_properties, *pair), elsewhere.value(schema.matched_properties, *pair)) == (3, 0)
    assert own.step("schema", *pair) > elsewhere.step("schema", *pair) + 1


def test_disjointness_speaks_against_a_homonym(scored):
    source = LIBRARY + ":Reader rdfs:subClassOf :Person ."
    target = LIBRARY + ":Reader rdfs:subClassOf :Book ."
    pair = "reader", "reader"
    silent, stated = scored(source, target), scored(source, target + ":Book owl:disjointWith :Person .")
    assert stated.value(schema.disjoint, *pair) == 1
    assert stated.step("schema", *pair) < silent.step("schema", *pair) == 0


def test_individuals_are_matched_when_asked_by_name_and_type(scored):
    source = LIBRARY + ":Emma a :Book . :Ivanhoe a :Book ."
    target = LIBRARY + ':i001 a :Person ; rdfs:label "Emma" . :i002 a :Book ; rdfs:label "Emma" . :Ivanhoe a :Person .'
    assert len(scored(source, target).mappings()) == 3
    result = scored(source, target, kinds=KINDS)
    chosen = result.candidates.pairs[result.matcher.decide().chosen]
    assert [result.target.iris[number][-4:] for number in chosen.target[chosen.source >= 3]] == ["i002"]


def test_shared_instances_join_classes_whose_names_do_not(scored):
    def fleet(kind):
        return f":{kind} a owl:Class ." + "".join(f":{tree} a :{kind} ." for tree in TREES)

    result = scored(LIBRARY + fleet("Barge"), LIBRARY + fleet("Narrowboat"))
    assert result.value(statements.shared_instances, "barge", "narrowboat") == len(TREES)
    assert ("barge", "narrowboat") in result.mappings()


def test_a_cross_reference_counts_as_far_as_its_vocabulary_agrees_with_the_names(scored):
    many = [f"{tree}{part}" for tree in TREES for part in ("Leaf", "Root", "Bark")]
    source, pair = cited([*many, "Rowan"]), ("rowan", "quickbeam")
    agreeing, shuffled = cited([*many, "Quickbeam"]), cited([*many[5:], *many[:5], "Quickbeam"])
    assert scored(source, agreeing).value(statements.cross_reference, *pair) > 0.95
    assert pair in scored(source, agreeing).mappings()
    assert scored(source, shuffled).value(statements.cross_reference, *pair) < 0.1
    assert pair not in scored(source, shuffled).mappings()
    assert pair not in scored(source, agreeing, ignore_xrefs=True).mappings()


def test_a_cross_reference_may_name_the_other_side(scored):
    source = "".join(f":{name} a owl:Class ." for name in (*TREES, "Rowan"))
    cites = {**{tree: tree for tree in TREES}, "Quickbeam": "Rowan"}
    target = "".join(f":{own} a owl:Class ; owl:equivalentClass source:{other} ." for own, other in cites.items())
    assert ("rowan", "quickbeam") in scored(source, target).mappings()


def test_other_ids_of_a_reliable_vocabulary_speak_against_a_pair(scored):
    result = scored(cited(TREES) + cited(["Ash"], 100), cited(TREES) + cited(["Ash"], 200))
    assert result.value(statements.other_cross_references, "ash", "ash") > 0.8
    assert result.step("statements", "ash", "ash") < result.step("statements", "oak", "oak") - 1


def test_a_definition_in_a_comment_is_evidence(scored):
    def defined(name, text):
        return f'{LIBRARY}:{name} a owl:Class ; rdfs:comment "{text}" .'

    text = "A small tree with pinnate leaves and clusters of red berries."
    result = scored(defined("Rowan", text), defined("Quickbeam", text))
    assert result.value(statements.definition_likeness, "rowan", "quickbeam") == pytest.approx(1)
    assert result.step("statements", "rowan", "quickbeam") > 2
    assert np.isnan(result.value(statements.definition_likeness, "book", "book"))
