"""The shipped pair classifier, and `tune`. Tuning and the test against transformers need the hf extra."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from samples import CLINIC, REGISTRY, sssom, turtle, write

import alignprompt
from alignprompt import defaults
from alignprompt.errors import InputError, ModelError
from alignprompt.mappings import read_mapping_set
from alignprompt.models import Asker, open_model
from alignprompt.models.adapter import Adapter
from alignprompt.models.adapter_files import ADAPTER_RECORD, ADAPTER_WEIGHTS, SHIPPED_FOLDER
from alignprompt.models.pair_classifier import PairClassifier
from alignprompt.prompts.verdict import read_relation
from alignprompt.workflows.tune import decided_examples

PLAIN_CASES = [
    ("kidney failure", "renal failure", "same"),
    ("type II collagen", "Collagen_Type_2", "same"),
    ("β-catenin", "beta catenin", "same"),
    ("acute kidney failure", "kidney failure", "narrower"),
    ("muscle", "skeletal muscle", "broader"),
    ("left ventricle", "right ventricle", "different"),
    ("increased heart rate", "decreased heart rate", "different"),
    ("type I collagen", "type II collagen", "different"),
]


def verdicts(pairs, model=defaults.TUNED_MODEL):
    prompts = [f"First name: '{first}'\nSecond name: '{second}'\nRelation:" for first, second, *_ in pairs]
    return [read_relation(reply) for reply in Asker(open_model(model)).ask(prompts)]


def test_it_names_plain_relations():
    assert [verdict.relation for verdict in verdicts(PLAIN_CASES)] == [relation for *_, relation in PLAIN_CASES]


def test_the_other_order_gives_the_mirrored_probabilities():
    forward, backward = (own.relation_probabilities for own in verdicts([("oak", "tree"), ("tree", "oak")]))
    assert sum(forward.values()) == pytest.approx(1)
    assert (forward["same"], forward["narrower"]) == pytest.approx((backward["same"], backward["broader"]), abs=1e-5)


def test_it_refuses_what_it_cannot_read_and_cuts_what_is_long():
    outcomes = [own.outcome for own in verdicts([("论文", "paper"), ("?", "paper"), ("word " * 3000, "[SEP]")])]
    assert outcomes == ["refused", "refused", "no"]


def test_another_prompt_is_refused_with_a_way_out():
    with pytest.raises(InputError, match="name a model such as flan-t5-base"):
        Asker(open_model(defaults.TUNED_MODEL)).ask(["Are 'oak' and 'tree' equivalent? yes or no"])


def test_it_judges_an_alignment_under_its_own_prompt():
    judge = alignprompt.align(CLINIC, REGISTRY, model=defaults.TUNED_MODEL).judge
    assert judge.prompt == "names"
    assert set(judge.outcomes) == {"yes", "no"}


def test_it_is_not_asked_about_another_language(caplog):
    source = turtle("s.ttl", {"a": "paper", "b": "author", "c": "review"})
    target = turtle("t.ttl", {"a": "论文", "b": "作者", "c": "评审"})
    with caplog.at_level("INFO"):
        alignment = alignprompt.align(source, target, model=defaults.TUNED_MODEL, encoder="none")
    assert alignment.judge is None
    assert "reads only English" in caplog.text


def test_the_shipped_adapter_is_small_and_clean():
    assert (SHIPPED_FOLDER / ADAPTER_WEIGHTS).stat().st_size < 5_000_000
    assert json.loads((SHIPPED_FOLDER / ADAPTER_RECORD).read_text())["tuning"]["scoreboard_pairs"] == 0


def test_a_copy_of_the_folder_is_the_same_model():
    shutil.copytree(SHIPPED_FOLDER, "Copy")
    assert open_model("Copy").identity == open_model(defaults.TUNED_MODEL).identity


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [(ADAPTER_WEIGHTS, "cut short", "cannot be read"), (ADAPTER_RECORD, '{"format": 99}', "tune it again")],
)
def test_a_damaged_folder_is_refused(file, content, message):
    shutil.copytree(SHIPPED_FOLDER, "damaged")
    write(f"damaged/{file}", content)
    with pytest.raises(ModelError, match=message):
        verdicts(PLAIN_CASES, "damaged")


class TestWithTorch:
    @pytest.fixture(autouse=True)
    def needs_the_extra(self):
        pytest.importorskip("transformers", reason="needs the hf extra")

    def test_the_fast_path_gives_the_logits_of_transformers(self):
        from alignprompt.tuning.network import PairNetwork

        adapter = Adapter.read(SHIPPED_FOLDER)
        classifier, network = PairClassifier(adapter), PairNetwork(adapter.base_folder)
        network.set_adapter_weights(adapter.weights)
        pairs = [classifier.tokenizer.encode(first, second) for first, second, _ in PLAIN_CASES]
        reference = np.vstack([network([pair]).detach().numpy() for pair in pairs])
        assert classifier.logits(pairs) == pytest.approx(reference, abs=1e-3)

    def test_tuning_learns_a_users_decisions(self, cli, monkeypatch, tmp_path):
        """In this user's catalogues, each left shelf is a kind of right shelf."""
        numbers = range(100, 130)
        source = turtle("s.ttl", {f"n{number}": f"left shelf {number}" for number in numbers})
        target = turtle("t.ttl", {f"n{number}": f"right shelf {number}" for number in numbers})
        rows = [f"s:n{number} | skos:broadMatch | t:n{number} | semapv:ManualMappingCuration" for number in numbers]
        unseen = [("left shelf 250", "right shelf 250")]
        assert verdicts(unseen)[0].relation != "narrower"

        cli("tune", source, target, "--train", sssom("decided.sssom.tsv", *rows), "-o", "mine", "--steps", 12)
        # The merged model goes to this test's own folder, and not among the user's downloads.
        monkeypatch.setattr("alignprompt.models.converted._STORE", tmp_path / "merged")
        assert verdicts(unseen, "mine")[0].relation == "narrower"
        assert "mine" in cli("align", CLINIC, REGISTRY, "-o", "out.sssom.tsv", "--model", "mine").out

    def test_a_tuned_model_is_not_replaced_unasked(self, cli):
        shutil.copytree(SHIPPED_FOLDER, "mine")
        assert "--overwrite" in cli("tune", CLINIC, "-o", "mine", code=2).err
        assert "also an input" in cli("tune", CLINIC, "-o", "mine", "--start", "mine", "--overwrite", code=2).err

    def test_inputs_that_cannot_teach_are_refused(self, cli):
        few = turtle("s.ttl", {"a": "oak", "b": "elm"})
        assert "pairs of names to tune on" in cli("tune", few, "-o", "mine", code=2).err
        assert "then their target" in cli("tune", few, "-o", "mine", "--train", "any.tsv", code=2).err
        assert not Path("mine").exists()


def test_a_rejection_is_different_unless_another_row_relates_the_pair():
    source = alignprompt.load(turtle("s.ttl", {"a": "oak", "b": "elm", "c": "ash"}))
    target = alignprompt.load(turtle("t.ttl", {"a": "tree", "b": "elk", "c": "cinder"}))
    decided = sssom(
        "decided.sssom.tsv",
        "s:a | skos:exactMatch | Not | t:a",
        "s:a | skos:broadMatch | | t:a",
        "s:b | skos:exactMatch | Not | t:b",
        "s:c | skos:closeMatch | | t:c",
        columns="subject_id predicate_id predicate_modifier object_id",
    )
    examples = decided_examples(read_mapping_set(decided), source, target, "decided")
    assert sorted(examples) == [("elm", "elk", "different"), ("oak", "tree", "narrower")]
