"""Sketches and tokenizers, with the real default and multilingual models."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alignprompt import defaults
from alignprompt.models import sketches
from alignprompt.models.checkpoints import read_tokenizer
from alignprompt.models.encoders import open_encoder
from alignprompt.models.hub import ModelFiles
from alignprompt.models.piece_tokenizer import PrunedTokenizer, WholeTokenizer, open_tokenizer

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FRAGMENTS = ["renal", "Nierenversagen", "2-amino", "学術会議", "गुर्दे", "فشل", "ﬁè", "<s>", "<mask>", "𐀀", " ", "\t"]
TEXTS = st.lists(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4)).map("".join), max_size=6)


@pytest.fixture(scope="module")
def encoder():
    return open_encoder(defaults.ENCODER)


@pytest.fixture(scope="module")
def tokenizers():
    folder = ModelFiles(MULTILINGUAL).get("tokenizer.json").parent
    return open_tokenizer(folder), WholeTokenizer(read_tokenizer(folder))


def test_sketches_know_synonyms_that_share_no_word(encoder):
    left = encoder.sketch(["kidney failure", "tumour of the liver", "small automobile"])
    right = encoder.sketch(["renal insufficiency", "hepatic cancer", "tiny car"])
    assert (left @ right.T).argmax(axis=1).tolist() == [0, 1, 2]
    assert np.linalg.norm(left, axis=1) == pytest.approx(1, abs=1e-5)


def test_multilingual_sketches_know_translations():
    encoder = open_encoder(MULTILINGUAL)
    foreign = encoder.sketch(["der Schauspieler", "conférence scientifique", "大学"])
    english = encoder.sketch(["actor", "academic conference", "university"])
    assert (foreign @ english.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_text_with_no_known_word_is_like_nothing(encoder):
    assert not encoder.sketch(["", " - ", "𐀁𐀂", "\ud800"]).any()


@given(texts=TEXTS)
def test_a_sketch_does_not_depend_on_the_other_texts(encoder, texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sketches, "_ROWS_A_BLOCK", 3)
        together = encoder.sketch(texts)
    assert [row.tobytes() for row in together] == [encoder.sketch([text]).tobytes() for text in texts]


@given(texts=TEXTS, special_tokens=st.booleans(), max_tokens=st.sampled_from([5, 64]))
def test_a_pruned_tokenizer_cuts_as_the_whole_one(tokenizers, texts, special_tokens, max_tokens):
    pruned, whole = tokenizers
    assert isinstance(pruned, PrunedTokenizer)
    pruned.cut_at(max_tokens)
    whole.cut_at(max_tokens)
    assert pruned.pieces(texts, special_tokens=special_tokens) == whole.pieces(texts, special_tokens=special_tokens)
