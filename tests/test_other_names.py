"""A model's other names, from its reply to the mapping. The model is simulated: it reads the answer."""

import re
from importlib import import_module
from itertools import product

from matching_parts import TREES, listed

import alignprompt
from alignprompt.models import Abilities, Reply

PAIR = "quiz", "written exam"
PARENTS = {f"{tree} {part}": tree for tree, part in product(TREES, ["bark", "root", "leaf", "seed"])}
CLASSES = [*TREES, *(f"{name}|{name} sample {number}" for number, name in enumerate(PARENTS))]
SIDES = [listed(*CLASSES, name, parents=PARENTS, origin=side) for name, side in zip(PAIR, "st", strict=True)]


class Knowing:
    name = "knowing"
    identity = "knowing"

    def __init__(self, *, other_names):
        self.abilities = Abilities(default_prompt="short", other_names=other_names)

    def answer(self, prompts):
        yield from enumerate(map(self._reply, prompts))

    def _reply(self, prompt):
        if "What else" in prompt:
            return Reply(PAIR[1])
        left, right = (name.partition(" sample")[0] for name in re.findall(r"""['"]([a-z0-9 ]+)['"]""", prompt)[:2])
        return Reply("yes" if left == right or (left, right) == PAIR else "no")


def align(*, other_names=True, **options):
    return alignprompt.align(*SIDES, model=Knowing(other_names=other_names), encoder="none", **options)


def test_only_a_model_that_can_name_maps_an_entity_with_no_candidate():
    assert PAIR[0] not in align(other_names=False).mappings["source_label"].tolist()
    found = align(run_folder="run").mappings.set_index("source_label").loc[PAIR[0]]
    assert found["target_label"] == PAIR[1]
    assert "a name that knowing gave" in found["evidence"]


def test_the_dry_run_bounds_the_names_too():
    estimate = align(max_questions=120, dry_run=True).spending
    result = align(max_questions=120)
    assert PAIR[0] in result.mappings["source_label"].tolist()
    assert result.spending.questions <= estimate.questions <= 120


def test_the_review_page_gets_one_reply_for_a_pair_that_several_prompts_tried(monkeypatch):
    shown = []
    monkeypatch.setattr(
        import_module("alignprompt.workflows.align"), "review_page", lambda *parts: shown.append(parts[4]) or ""
    )
    result = align(prompt="auto", run_folder="run")
    [replies] = shown
    assert len(result.judge.trials) > 1
    assert set(replies["configuration"]) == {result.judge.prompt}
