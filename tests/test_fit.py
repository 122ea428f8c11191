"""The shipped scorer against the code that it serves, and the checks that keep its fit clean."""

import json
import random

import numpy as np
import pytest
from matching_parts import TREES, listed

from alignprompt.matching.names.english import ENGLISH_FILE
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.matching.scorer import SCORER_FILE, STAGES, shipped_scorer
from training.examples import Examples
from training.probe import declared_features, measured_features
from training.scoreboard import Scoreboard
from training.sources import FILES, Sources, checksum
from training.task import Task
from training.variation import Shape, dealt_out

RECORD = json.loads(SCORER_FILE.read_text(encoding="utf-8"))
REFIT = "the scorer is out of date: run python -m training.fit"


def test_the_scorer_was_fitted_on_the_declared_features():
    assert RECORD["features"]["declared"] == declared_features(), REFIT
    for stage in STAGES:
        assert shipped_scorer().trees[stage.name].features == [feature.name for feature in stage.inputs], REFIT


def test_the_features_still_measure_what_the_scorer_was_fitted_on():
    recorded, measured = RECORD["features"]["measured"], measured_features(shipped_scorer())
    assert all(recorded.values()), "the probe pair must bring out every feature"
    for stage in STAGES:
        # The encoder's eight-bit arithmetic differs a little between processors.
        tolerance = {"abs": 0.3} if stage.name == "meaning" else {"rel": 1e-3}
        for feature in stage.features:
            assert measured[feature.name] == pytest.approx(recorded[feature.name], **tolerance), (feature.name, REFIT)


def test_the_scorer_was_fitted_on_the_listed_data_and_on_no_scoreboard_pair():
    assert list(RECORD["data"]["files"]) == list(FILES.values()), REFIT
    assert RECORD["data"]["english"] == checksum(ENGLISH_FILE), REFIT
    assert RECORD["data"]["scoreboard_pairs"] == 0


def test_the_fitting_files_are_those_that_were_fitted_on(data):
    assert RECORD["data"]["files"] == Sources(data).checksums(), REFIT


def test_a_scoreboard_pair_is_known_by_any_of_its_names_in_any_form():
    scoreboard = Scoreboard.of([(["barn roof", "barn top"], ["Shed_Cover"])])
    assert scoreboard.holds(["ShedCovers"], ["hat", "top of the barn"])
    assert not scoreboard.holds(["barn roof"], ["barn top"])


def test_a_match_on_the_scoreboard_takes_its_classes_out_of_the_fit():
    source = listed("barn roof|barn top", "old barn top", origin="source")
    target = listed("barn top", "old barn tops|barn lid", origin="target")
    task = Task(
        "barns",
        Problem(source, target, wanted=Pairs.listed([(0, 1), (1, 0)])),
        set(zip(source.iris, target.iris, strict=True)),
        with_encoder=False,
    )
    examples = Examples.of(task, Scoreboard.of([(["roof of barn"], ["barn top"])]))
    assert len(examples.candidates) == 4
    assert examples.candidates.pairs[examples.counted].tolist() == [(1, 1)]
    assert (examples.left_out, examples.match_count) == (1, 1)


def test_the_scoreboard_holds_the_pairs_that_anatomy_shares_with_the_fitting_data(data):
    scoreboard = Scoreboard.read(data)
    assert scoreboard.holds(["liver"], ["Liver"])
    assert not scoreboard.holds(["liver"], ["kidney"])


def test_copies_lack_classes_and_share_out_the_names():
    ontology = listed(*(f"{tree} {number}|timber {tree} {number}" for tree in TREES for number in range(10)))
    left, right = dealt_out(ontology, range(len(ontology)), (Shape(0.6), Shape(0.6)), 0, random.Random(0))
    both = left.index.keys() & right.index.keys()
    assert 0 < len(both) < min(len(left), len(right))
    assert all(left.names[left.index[iri]] != right.names[right.index[iri]] for iri in both)


def test_the_stored_trees_give_what_lightgbm_fitted():
    pytest.importorskip("lightgbm", reason="needs lightgbm, from the dev extra")
    from alignprompt.matching.trees import Trees
    from training.boosting import fit_trees

    stage, rng = STAGES[-1], np.random.default_rng(0)
    values = {feature: rng.random(2_000, dtype=np.float32) for feature in stage.inputs}
    telling = values[stage.inputs[0]]
    telling[:200] = np.nan
    truth = ~(telling < 0.5)
    stored = fit_trees(stage, values, truth, np.ones(len(truth)), np.zeros(len(truth)))
    assert ((Trees.from_json(stored).log_odds(values) > 0) == truth).mean() > 0.99
