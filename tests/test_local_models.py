"""The real Flan-T5 and MiniLM. The tests against transformers need the hf extra."""

import os
import subprocess
import sys

import numpy as np
import pytest
from samples import CLINIC, REGISTRY

import alignprompt
from alignprompt import defaults
from alignprompt.errors import InputError, ModelError
from alignprompt.models import Asker, open_model
from alignprompt.models.encoders import BertEncoder, open_encoder
from alignprompt.models.hub import ModelFiles
from alignprompt.models.recipes import Recipe
from alignprompt.prompts import read_verdict

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
QUESTIONS = [
    "Is a dog an animal? yes or no",
    "Is a dog a kind of vegetable that grows under the ground? yes or no",
]


def test_flan_answers_with_a_probability_and_usage():
    replies = Asker(open_model("flan-t5-base")).ask(QUESTIONS)
    assert [read_verdict(reply).outcome for reply in replies] == ["yes", "no"]
    assert replies[0].yes_probability > 0.5 > replies[1].yes_probability
    assert replies[1].input_tokens > replies[0].input_tokens > replies[0].output_tokens > 0


def test_a_reply_does_not_depend_on_its_batch_and_is_cached():
    asker = Asker(open_model("flan-t5-small"))
    together = asker.ask(QUESTIONS)
    alone = Asker(asker.model, cache_local=False).ask(QUESTIONS[:1])
    assert alone[0].yes_probability == pytest.approx(together[0].yes_probability, abs=1e-4)
    assert asker.ask(QUESTIONS) == together
    assert asker.spending.cached == 2


def test_an_overlong_prompt_fails_rather_than_being_cut():
    [reply] = Asker(open_model("flan-t5-small")).ask(["word " * 3000])
    assert (reply.status, "limit is 2,048" in reply.text) == ("failed", True)


def test_later_uses_need_no_network_and_no_torch(cli):
    cli("demo")
    script = "import sys, alignprompt; alignprompt.align(*sys.argv[1:]); assert 'torch' not in sys.modules"
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "ALIGNPROMPT_CACHE": "another"}
    ran = subprocess.run([sys.executable, "-c", script, CLINIC, REGISTRY], env=offline, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_an_unknown_model_names_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'flan-t5-base'"):
        open_model("flan-t5-bas")


def test_a_folder_that_is_no_encoder_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        open_encoder(str(tmp_path))


def test_the_encoder_knows_synonyms():
    vectors = open_encoder(defaults.ENCODER).encode(["kidney failure", "a small red bicycle", "renal insufficiency"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[2] > 0.6 > 0.2 > vectors[0] @ vectors[1]


def test_e5_gets_its_prefix():
    encoder = open_encoder("intfloat/e5-small-v2")
    bare = BertEncoder(ModelFiles("intfloat/e5-small-v2").folder, Recipe())
    assert encoder.encode(["kidney failure"]) == pytest.approx(bare.encode(["query: kidney failure"]))


class TestAgainstTransformers:
    @pytest.fixture(autouse=True)
    def needs_the_extra(self):
        pytest.importorskip("transformers", reason="needs the hf extra")

    def test_flan_gives_the_same_answers(self):
        source, target = alignprompt.load(CLINIC), alignprompt.load(REGISTRY)
        prompts = [
            alignprompt.prompt(source, target, *pair) for pair in zip(source.iris[:12], target.iris, strict=False)
        ]
        ours, theirs = (
            Asker(open_model(name)).ask(prompts + QUESTIONS) for name in ("flan-t5-base", "hf:google/flan-t5-base")
        )
        assert [reply.text for reply in ours] == [reply.text for reply in theirs]
        assert [r.yes_probability for r in ours] == pytest.approx([r.yes_probability for r in theirs], abs=1e-4)

    def test_the_encoder_gives_the_same_vectors(self):
        from alignprompt.models.huggingface import TransformersEncoder

        names = alignprompt.load(CLINIC).names
        ours, theirs = (
            open_encoder(defaults.ENCODER).encode(names),
            TransformersEncoder(defaults.ENCODER, Recipe()).encode(names),
        )
        assert (ours * theirs).sum(axis=1).min() > 0.98

    def test_the_multilingual_encoder_gives_the_same_vectors(self):
        from alignprompt.models.huggingface import TransformersEncoder

        names = ["wissenschaftliche Konferenz", "conférence  scientifique", "学術会議", "गुर्दे की विफलता", "فشل كلوي"]
        ours = open_encoder(MULTILINGUAL)
        theirs = TransformersEncoder(MULTILINGUAL, Recipe())
        assert isinstance(ours.encoder, BertEncoder)
        assert (ours.encode(names) * theirs.encode(names)).sum(axis=1).min() > 0.98

    def test_a_chat_model_answers_alike_alone_and_in_a_batch(self):
        asker = Asker(open_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct"), cache_local=False)
        together, alone = asker.ask(QUESTIONS), asker.ask(QUESTIONS[:1])
        assert together[0].text == alone[0].text != ""
        assert QUESTIONS[0] not in alone[0].text
