"""How names are read, and which of them the matcher takes for the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matching_parts import TREES, Scored, listed
from samples import turtle

import alignprompt
from alignprompt.matching.names.contradictions import Difference, contradictions
from alignprompt.matching.names.index import NO_NAME, Index, Name
from alignprompt.matching.names.kinds import Kind
from alignprompt.matching.names.reading import Reading
from alignprompt.matching.names.words import content_words, words_of
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.ontology import Ontology

CONTRADICTORY = {
    ("ship-to-shore radio", "shore-to-ship radio"): "words in other roles",
    ("history of art", "art of history"): "words in other roles",
    ("1-bromo-3-iodobenzene", "3-bromo-1-iodobenzene"): "words in other roles",
    ("level 2 zone 3 permit", "level 3 zone 2 permit"): "words in other roles",
    ("2'-5' linkage", "5'-2' linkage"): "words in other roles",
    ("solid-liquid transition", "liquid-solid transition"): "words in other roles",
    ("high tide low wind", "low tide high wind"): "words in other roles",
    ("house boat", "boat house"): "another head noun",
    ("water surface", "surface water"): "another head noun",
    ("import tariff", "export tariff"): "opposites",
    ("hyperzincemia", "hypozincemia"): "opposites",
    ("saturated soil", "unsaturated soil"): "opposites",
    ("flight to the coast", "flight from the coast"): "opposites",
    ("ferrous metal", "non-ferrous metal"): "one is negated",
    ("room with balcony", "room without balcony"): "one is negated",
    ("platform 7", "platform 8"): "other numbers, letters or signs",
    ("chromosome X", "chromosome 10"): "other numbers, letters or signs",
    ("4-methoxychalcone", "4'-methoxychalcone"): "other numbers, letters or signs",
    ("(+)-menthol", "(-)-menthol"): "other numbers, letters or signs",
    ("CD8+ cell", "CD8- cell"): "other numbers, letters or signs",
    ("β-pinene", "alpha-pinene"): "other numbers, letters or signs",
    ("No", "NO"): "other symbols",
    ("año", "ano"): "other symbols",
}
OTHERWISE_DIFFERENT = [
    ("мой", "мои"),
    ("かき", "かぎ"),
    ("कुल", "काल"),
    ("bicycle", "BicycleShop"),
    ("painter", "Painting"),
    ("charcoal", "charge"),
    ("conical", "cone"),
    ("soil moisture", "Increased soil moisture"),
    ("upper harbour wall", "lower harbour wall"),
    ("sodium nitrate", "sodium nitrite"),
    ("air conditioner|AC", "alternating current|AC"),
    ("personal computer|PC", "parish council|PC"),
    ("tulip|N/A", "radish|N/A"),
    ("tulip|none", "radish|none"),
    ("talon|~nail", "nail"),
    ("computed axial tomography|CAT", "cat"),
    ("B0017", "B0017"),
]
SAME = [
    ("roof of the barn", "barn roof"),
    ("bridge, suspension", "suspension bridge"),
    ("level 2 zone 3 permit", "zone 3 level 2 permit"),
    ("left and right bank", "right and left bank"),
    ("phase IV trial", "phase 4 trial"),
    ("type X collagen", "type 10 collagen"),
    ("Type IIa supernova", "type 2A supernova"),
    ("β-pinene", "beta pinene"),
    ("NF-κB", "NF-kappa B"),
    ("point of interest", "PointOfInterest"),
    ("harbour colours", "Harbor_Color"),
    ("Möbius strip", "Mobius strip"),
    ("LIP", "lip"),
    ("sea horse", "seahorse"),
    ("field mice", "field mouse"),
    ("accomodation", "accommodation"),
    ("global positioning system|GPS", "GPS"),
    ("aubergine|eggplant", "eggplant"),
]


def difference(left, right):
    return Difference(Reading.of(left, {}), Reading.of(right, {}))


def label(text):
    return text.split("|")[0]


@pytest.mark.parametrize(("pair", "reason"), CONTRADICTORY.items())
def test_a_contradiction_is_named(pair, reason):
    assert reason in contradictions(difference(*pair))


@pytest.mark.parametrize("pair", [*CONTRADICTORY, *OTHERWISE_DIFFERENT])
@pytest.mark.parametrize("company", [[], TREES], ids=["alone", "in company"])
def test_a_look_alike_is_refused_though_nothing_better_is_on_offer(pair, company):
    assert Scored([pair[0], *company], [pair[1], *company]).mappings() == {(tree, tree) for tree in company}


@pytest.mark.parametrize("pair", SAME)
def test_another_way_to_write_a_name_is_accepted(pair):
    assert Scored([pair[0]], [pair[1]]).mappings() == {tuple(map(label, pair))}


def test_look_alikes_are_refused_with_the_default_models_too():
    different = [*CONTRADICTORY, *OTHERWISE_DIFFERENT]
    sources, targets = zip(*different, *SAME, strict=True)
    table = alignprompt.align(listed(*sources, origin="source"), listed(*targets, origin="target")).mappings
    found = set(zip(table["source_label"], table["target_label"], strict=True))
    assert found.isdisjoint(tuple(map(label, pair)) for pair in different)


@pytest.mark.parametrize("pair", [*CONTRADICTORY, ("PET", "pet"), ("oak", "oaks"), ("barn roof", "roof of barn")])
def test_an_identical_twin_beats_every_look_alike(pair):
    assert Scored(pair, pair[::-1]).mappings() == {(name, name) for name in pair}


def test_same_label_is_said_only_of_the_same_label():
    source = listed("Barn_Roof", "suspension bridge", "house boat", origin="source")
    target = listed("barn roof", "bridge, suspension", "boat house", origin="target")
    evidence = alignprompt.align(source, target, model="none", encoder="none", threshold=1e-9).mappings["evidence"]
    assert evidence.tolist()[:2] == ["same label", "labels with the same words"]
    assert evidence[2] == "names 'house boat' and 'boat house' are 100% alike; names against (another head noun)"


names = st.lists(
    st.sampled_from(["left", "right", "to", "of", "non", "2", "3'", "Co", "CO", "boat", "house", ","]),
    min_size=1,
    max_size=5,
).map(" ".join)


@given(names, names)
def test_contradiction_goes_both_ways(left, right):
    assert contradictions(difference(left, right)) == contradictions(difference(right, left))


@given(
    st.lists(st.text(min_size=1, max_size=12).filter(lambda text: "|" not in text), max_size=4, min_size=1, unique=True)
)
def test_no_two_labels_are_crossed_against_a_copy(labels):
    assert all(left == right for left, right in Scored(labels, labels[::-1]).mappings())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Crohn's disease", ("crohn", "disease")),
        ("N,N'-diacetyl", ("n", "n'", "diacetyl")),
        ("C++", ("c", "+", "+")),
        ("pre- and post-test", ("pre", "post", "test")),
        ("loss of a tooth", ("loss", "tooth")),
        ("vitamin A intake", ("vitamin", "a", "intake")),
        ("X-ray", ("x", "ray")),
        ("H₂O", ("h", "2", "o")),
        ("हिन्दी भाषा", ("हिन्दी", "भाषा")),
    ],
)
def test_what_tells_names_apart_is_kept(name, words):
    assert content_words(words_of(name)) == words


def test_the_index_sorts_names_by_kind_and_drops_what_is_none():
    [names] = Index.of(listed("light-emitting diode|LED|NA|-|luminous diode|~lamp")).names
    assert [(name.kind, name.text) for name in names] == [
        (Kind.LABEL, "light-emitting diode"),
        (Kind.SYNONYM, "luminous diode"),
        (Kind.ACRONYM, "LED"),
        (Kind.RELATED, "lamp"),
    ]


def test_an_id_is_no_name_but_a_synonym_stands_in():
    records = {
        "http://example.org/a#C17": EntityRecord(),
        "http://example.org/a#C18": EntityRecord(synonyms=[("exact", "heron")]),
        "http://example.org/a#WaterBird": EntityRecord(),
    }
    labels = [names[0] for names in Index.of(Ontology.from_records(records, "birds")).names]
    assert labels == [NO_NAME, Name(Kind.LABEL, "heron", ("heron",)), Name(Kind.LABEL, "water bird", ("water", "bird"))]


def test_synonyms_count_in_full_where_an_ontology_marks_none_as_exact():
    index = Index.of(listed(*(f"plant {number}|~herb number {number}" for number in range(100))))
    assert {names[1].kind for names in index.names} == {Kind.SYNONYM}


def test_prompts_spell_greek_symbols_but_not_greek_words():
    source, target = turtle("s.ttl", {"a": "β-pinene"}), turtle("t.ttl", {"a": "θάλασσα"})
    assert "'beta-pinene' and 'θάλασσα'" in alignprompt.prompt(source, target, "s:a", "t:a", base="short")


def test_a_very_long_name_equals_only_itself():
    essay = " ".join(f"word{number}" for number in range(5_000))
    assert Scored([essay, essay + " not"], [essay.upper()]).mappings() == {(essay, essay.upper())}
