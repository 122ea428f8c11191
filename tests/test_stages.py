"""Each stage on small invented inputs: what it measures, and which way it moves a pair."""

import numpy as np
import pytest
from matching_parts import TREES, Scored, listed

from alignprompt import defaults
from alignprompt.matching.context import EMBED_ALL_UP_TO
from alignprompt.matching.scorer import STAGES
from alignprompt.matching.stages import meaning, names, overlap, rivals, structure, wording


def test_names_lift_a_shared_name_and_sink_an_unlike_one():
    scored = Scored(["aubergine|eggplant", "oak"], ["eggplant", "oak", "anvil"], wanted=[("oak", "anvil")])
    assert scored.value(names.label_is_name, "aubergine", "eggplant") == 1
    assert scored.value(names.same_label, "aubergine", "eggplant") == 0
    assert scored.step("names", "aubergine", "eggplant") > 1
    assert scored.step("names", "oak", "anvil") < -3


def test_names_learn_from_synonyms_which_word_stands_for_which():
    taught = [f"{tree} plank|{tree} lath" for tree in TREES]
    pair = "cedar plank", "cedar lath"
    untaught, knowing = Scored([pair[0], *TREES], [pair[1]]), Scored([pair[0], *taught], [pair[1]])
    assert (untaught.value(names.support, *pair), knowing.value(names.support, *pair)) == (0, len(TREES))
    assert (untaught.mappings(), knowing.mappings()) == (set(), {pair})


def test_names_learn_from_siblings_which_words_tell_classes_apart():
    siblings = [f"{tree} {part}" for tree in TREES for part in ("plank", "lath")]
    pair = "old red cedar plank", "old red cedar lath"
    untaught, knowing = (
        Scored([pair[0], *TREES], [pair[1], *TREES]),
        Scored([pair[0], *TREES, *siblings], [pair[1], *TREES]),
    )
    assert (untaught.value(names.contrast, *pair), knowing.value(names.contrast, *pair)) == (0, len(TREES))
    assert knowing.step("names", *pair) < untaught.step("names", *pair)


def test_contrast_is_scaled_up_from_its_sample():
    siblings = [f"lot {number} {part}" for number in range(1_200) for part in ("plank", "lath")]
    scored = Scored(["cedar plank", *siblings], ["cedar lath"])
    assert scored.value(names.contrast, "cedar plank", "cedar lath") == pytest.approx(1_200, rel=0.01)


def test_a_background_ontology_votes_both_ways():
    background = listed("rowan|mountain ash", "ash", origin="background")
    scored = Scored(["rowan"], ["mountain ash", "ash"], [background], wanted=[("rowan", "ash")])
    assert scored.value(names.bridge, "rowan", "mountain ash") > 0 > scored.value(names.bridge, "rowan", "ash")
    assert scored.mappings() == {("rowan", "mountain ash")}


def test_wording_sinks_a_contradiction_and_lifts_a_typo():
    swapped, mistyped = ("ship-to-shore radio", "shore-to-ship radio"), ("accomodation", "accommodation")
    scored = Scored(*zip(swapped, mistyped, strict=True))
    assert (scored.value(wording.contradiction, *swapped), scored.value(wording.typo, *mistyped)) == (1, 12)
    assert scored.step("wording", *swapped) < -1
    assert scored.step("wording", *mistyped) > 0


def test_wording_tells_a_new_head_from_a_new_modifier():
    shop, racing = ("old road bicycle", "old road bicycle shed"), ("old road bicycle", "small old road bicycle")
    scored = Scored([shop[0], *TREES], [shop[1], racing[1], *TREES])
    features = wording.added_head, wording.added_modifier, wording.added_quality, wording.head_likeness
    assert [scored.value(feature, *shop) for feature in features] == [1, 0, 0, 0]
    assert [scored.value(feature, *racing) for feature in features] == [0, 1, 1, 1]


def test_rivals_sink_a_pair_whose_class_has_a_better_one():
    pair = "accomodation", "accommodation"
    alone, rivalled = Scored([pair[0], *TREES], [pair[1], *TREES]), Scored([*pair, *TREES], [pair[1], *TREES])
    assert alone.value(rivals.lesser_margin, *pair) > 0 > rivalled.value(rivals.lesser_margin, *pair)
    assert rivalled.value(rivals.outdone_by_twin, *pair) == 1
    assert alone.step("rivals", *pair) > 0 > rivalled.step("rivals", *pair)


def test_rivals_find_a_naming_habit():
    kinds = [f"{colour} {tree}" for colour in ("red", "white") for tree in TREES]
    scored = Scored(kinds, [f"{kind} tree" for kind in kinds])
    assert scored.value(rivals.label_habit_leaders, "red oak", "red oak tree") == len(kinds) - 1
    assert scored.value(rivals.label_habit_share, "red oak", "red oak tree") > 0.9


def homonyms(origin):
    """Animals and machines, with a crane among the birds."""
    families = {"animal": ["bird", "mammal"], "bird": ["crane", "heron", "stork"], "mammal": ["otter", "walrus"]}
    families |= {"equipment": ["machine"], "machine": ["hoist", "winch", "digger"]}
    parents = {child: parent for parent, children in families.items() for child in children}
    return listed(*parents, "animal", "equipment", *TREES, parents=parents, origin=origin), parents


def test_structure_tells_homonyms_apart_by_their_places():
    source, parents = homonyms("source")
    parents = {child: parent for child, parent in parents.items() if child != "crane"}
    parents |= {"cranes": "bird", "Cranes": "machine"}
    scored = Scored(source, listed(*parents, "animal", "equipment", *TREES, parents=parents, origin="target"))
    bird, machine = ("crane", "cranes"), ("crane", "Cranes")
    assert scored.value(structure.matched_parents, *bird) > 0 == scored.value(structure.matched_parents, *machine)
    assert scored.step("structure", *bird) > scored.step("structure", *machine) + 1
    assert bird in scored.mappings()


def test_structure_counts_the_words_that_ancestors_explain():
    source = listed("sailing yacht", "yacht main mast", parents={"yacht main mast": "sailing yacht"}, origin="source")
    target = listed("sailing yacht", "main mast", parents={"main mast": "sailing yacht"}, origin="target")
    assert Scored(source, target).value(structure.inherited_share, "yacht main mast", "main mast") == pytest.approx(1)


def test_structure_says_nothing_of_a_flat_list():
    scored = Scored(homonyms("source")[0], ["crane", "heron", "bird"])
    assert not scored.candidates.steps["structure"].any()
    assert np.isnan(scored.candidates[structure.ancestor_jaccard]).all()


def test_meaning_lifts_a_synonym_above_an_unrelated_word():
    near, far = ("physician", "medical doctor"), ("physician", "gravel")
    scored = Scored([near[0], *TREES], [near[1], far[1], *TREES], encoder=defaults.ENCODER)
    assert scored.value(meaning.meaning, *near) > 0.7 > 0.3 > scored.value(meaning.meaning, *far)
    assert scored.step("meaning", *near) > max(scored.step("meaning", *far), 0)


def test_meaning_has_no_say_on_opposites():
    scored = Scored(["import tariff"], ["export tariff"], encoder=defaults.ENCODER)
    assert scored.step("meaning", "import tariff", "export tariff") == 0


FAMILIAR = [f"{tree} {part}" for tree in TREES for part in ("leaf", "root", "bark", "seed", "bud", "sap")]
RENAMED = {"attorney": "lawyer", "movie": "film", "gas station": "petrol station", "music album": "album"}
RENAMED |= {
    "hair salon": "hairdresser",
    "postal address": "address",
    "car rental": "car hire",
    "movie theater": "cinema",
}


def test_a_renamed_pair_is_likelier_where_all_else_overlaps():
    whole = Scored([*RENAMED, *FAMILIAR], [*RENAMED.values(), *FAMILIAR], encoder=defaults.ENCODER)
    apart = [f"{word} {number}" for word in ("bolt", "washer", "rivet") for number in range(40)]
    little = Scored([*RENAMED, *FAMILIAR], [*RENAMED.values(), *apart], encoder=defaults.ENCODER)
    pair = "attorney", "lawyer"
    assert whole.value(overlap.larger_overlap, *pair) > 0.6 > 0.1 > little.value(overlap.larger_overlap, *pair)
    assert whole.step("overlap", *pair) > 0 > little.step("overlap", *pair)


def test_a_large_overlap_does_not_join_leftover_siblings():
    scored = Scored([*FAMILIAR, "old oak stump"], [*FAMILIAR, "old birch stump"], encoder=defaults.ENCODER)
    assert scored.value(names.words_of_both, "old oak stump", "old birch stump") > 0
    assert len(scored.mappings()) == len(FAMILIAR)


def test_a_large_task_finds_candidates_by_meaning_too():
    filler = [f"lot {number}" for number in range(EMBED_ALL_UP_TO)]
    scored = Scored(["automobile", *filler], ["car", "anvil", "gravel"], encoder=defaults.ENCODER)
    assert not scored.matcher.context.embeds_all
    assert ("automobile", "car") in scored.labels(scored.candidates.by_meaning)


def test_every_feature_is_declared_once_and_explained():
    features = [feature for stage in STAGES for feature in stage.features]
    assert len({feature.name for feature in features}) == len(features)
    assert all(feature.meaning for feature in features)


def test_a_stage_leaves_the_earlier_candidates_as_they_were():
    after = Scored(["oak"], ["oak"]).matcher.after_stage
    assert list(after) == [stage.name for stage in STAGES]
    assert list(after["names"].steps) == ["names"]
    with pytest.raises(ValueError, match="read-only"):
        after["names"][names.words][0] = 0


def test_no_feature_depends_on_which_side_is_the_source():
    left, right = ["aubergine|eggplant", "road bicycle", "accomodation"], ["eggplant", "bicycle", "accommodation"]
    forward, backward = Scored(left, right), Scored(right, left)
    for pair in forward.labels(slice(None)):
        assert (
            forward.candidates.log_odds[forward.row(*pair)] == backward.candidates.log_odds[backward.row(*pair[::-1])]
        )


def test_a_typo_is_excused_only_where_no_word_is_missing_too():
    alone, with_more = ("harbur", "harbor"), ("harbur wall", "harbor")
    scored = Scored([alone[0], with_more[0]], ["harbor"], wanted=[with_more])
    assert (scored.value(names.words, *alone), scored.value(names.words, *with_more)) == (pytest.approx(0.85), 0)
