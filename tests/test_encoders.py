"""Encoders follow their own pooling and prompts. The models are tiny, with random weights."""

import json
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file
from samples import write
from tiny_bert import WIDTH, tiny_bert, use_hub_cache

from alignprompt.errors import ModelError
from alignprompt.models import piece_table
from alignprompt.models.encoders import BertEncoder, open_encoder
from alignprompt.models.hub import ModelFiles
from alignprompt.models.pooling import Pooling
from alignprompt.models.recipes import Recipe, read_recipe
from alignprompt.models.vectors import unit_rows

TEXTS = ["renal failure", "acute kidney failure failure", "kidney"]


@pytest.fixture(autouse=True)
def own_hub_cache(monkeypatch, isolated):
    use_hub_cache(monkeypatch, "hub")


def with_modules(folder, pooling, *more):
    kinds = [("Transformer", ""), ("Pooling", "1_Pooling"), *more]
    modules = [{"type": f"sentence_transformers.models.{kind}", "path": path} for kind, path in kinds]
    write(f"{folder}/modules.json", json.dumps(modules))
    write(f"{folder}/1_Pooling/config.json", json.dumps(pooling))
    return folder


def recipe_of(folder):
    return read_recipe(ModelFiles(folder))


@pytest.mark.parametrize(
    ("modes", "direction"),
    [
        (("cls",), [1, 8]),
        (("mean",), [5, 10]),
        (("max",), [4, 8]),
        (("lasttoken",), [4, 2]),
        (("weightedmean",), [9, 12]),
        (("cls", "mean"), [1, 8, 2.5, 5]),
        (("cls", "mean_sqrt_len_tokens"), [1, 8, 5 / 2**0.5, 10 / 2**0.5]),
    ],
)
def test_each_pooling_leaves_out_the_padding(modes, direction):
    states = np.array([[[1, 8], [4, 2], [99, 99]]], dtype=np.float32)
    assert Recipe(Pooling(modes)).vectors(states, [2], 0) == pytest.approx(unit_rows(np.array([direction])))


def test_a_prefix_can_be_left_out_of_the_pooling():
    states = np.array([[[9, 0], [9, 0], [0, 1]]], dtype=np.float32)
    assert Recipe(prefix="query", pools_prefix=False).vectors(states, [3], 1).tolist() == [[0, 1]]


@pytest.mark.parametrize("pooling", [{"pooling_mode_cls_token": True}, {"pooling_mode": "cls"}])
def test_declared_pooling_is_followed(pooling):
    plain = tiny_bert("plain")
    vectors = open_encoder(with_modules(tiny_bert("declared"), pooling)).encode(TEXTS)
    assert vectors == pytest.approx(BertEncoder(Path(plain), Recipe(Pooling(("cls",)))).encode(TEXTS))
    assert vectors != pytest.approx(open_encoder(plain).encode(TEXTS), abs=0.05)


@pytest.mark.parametrize(
    ("folder", "card", "mode", "prefix"),
    [
        ("SapBERT-from-PubMedBERT-fulltext", "", "cls", ""),
        ("SapBERT-from-PubMedBERT-fulltext-mean-token", "### SapBERT-PubMedBERT", "mean", ""),
        ("renamed", "### SapBERT-PubMedBERT", "cls", ""),
        ("multilingual-e5-base", "", "mean", "query: "),
        ("renamed", "# E5-small-v2", "mean", "query: "),
        ("models--intfloat--e5-small-v2/snapshots/ffb9", "", "mean", "query: "),
        ("sapbert/bge-small", "# BGE\n## Against SapBERT and e5-small", "mean", ""),
    ],
)
def test_sapbert_and_e5_are_known_though_their_files_do_not_say(folder, card, mode, prefix):
    write(f"{folder}/README.md", card)
    assert recipe_of(tiny_bert(folder)) == Recipe(Pooling((mode,)), prefix)


def test_a_declared_prompt_goes_before_each_text():
    settings = {"prompts": {"own": "query ", "other": "acute "}, "default_prompt_name": "own"}
    write("prompted/config_sentence_transformers.json", json.dumps(settings))
    expected = open_encoder(tiny_bert("plain")).encode([f"query {text}" for text in TEXTS])
    assert open_encoder(tiny_bert("prompted")).encode(TEXTS) == pytest.approx(expected)


def test_a_dense_layer_is_applied():
    pooling = {"pooling_mode_mean_tokens": True}
    folder = with_modules(tiny_bert("dense"), pooling, ("Normalize", "2"), ("Dense", "3"), ("Normalize", "4"))
    write("dense/3/config.json", '{"activation_function": "torch.nn.modules.activation.Tanh"}')
    weight = np.random.default_rng(0).normal(size=(3, WIDTH)).astype(np.float32)
    save_file({"linear.weight": weight, "linear.bias": np.ones(3, np.float32)}, "dense/3/model.safetensors")
    expected = unit_rows(np.tanh(open_encoder(tiny_bert("plain")).encode(TEXTS) @ weight.T + 1))
    assert open_encoder(folder).encode(TEXTS) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("precision", ["BF16", "F16"])
def test_half_precision_weights_give_the_same_vectors(precision):
    expected = open_encoder(tiny_bert("plain")).encode(TEXTS)
    assert open_encoder(tiny_bert("half", precision)).encode(TEXTS) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", "{", "cannot be read as JSON"),
        ("config.json", "[]", "cannot be followed"),
        ("model.safetensors", "cut off", "the weights are damaged"),
        ("tokenizer.json", "{", "the tokenizer cannot be read"),
        ("modules.json", '[{"type": "models.LSTM", "path": "1"}]', "has a LSTM module"),
        ("1_Pooling/config.json", '{"pooling_mode": "median"}', "its pooling is"),
    ],
)
def test_a_model_that_cannot_be_followed_is_refused(file, content, cause):
    write(f"{tiny_bert('broken')}/{file}", content)
    with pytest.raises(ModelError, match=cause):
        open_encoder("broken").encode(TEXTS)


def test_both_runtimes_follow_one_recipe():
    pytest.importorskip("transformers", reason="needs the hf extra")
    from alignprompt.models.huggingface import TransformersEncoder

    folder = tiny_bert("SapBERT-e5-small", "BF16")
    ours, theirs = open_encoder(folder).encode(TEXTS), TransformersEncoder(folder, recipe_of(folder)).encode(TEXTS)
    assert ours == pytest.approx(theirs, abs=0.03)
    assert TransformersEncoder(folder, recipe_of(folder)).sketch([]).shape == (0, WIDTH)


def test_no_texts_give_no_rows():
    encoder = open_encoder(tiny_bert("plain"))
    assert encoder.encode([]).shape == encoder.encoder.encode([]).shape == (0, WIDTH)
    assert encoder.sketch([]).shape == (0, encoder.sketch(TEXTS).shape[1])


@pytest.mark.parametrize("precision", ["BF16", "F16"])
def test_half_precision_weights_give_the_same_sketches(precision, monkeypatch):
    monkeypatch.setattr(piece_table, "_ROWS_A_BLOCK", 4)
    expected = open_encoder(tiny_bert("plain")).sketch(TEXTS)
    assert np.array_equal(open_encoder(tiny_bert("half", precision)).sketch(TEXTS), expected)


def test_a_damaged_table_of_pieces_is_named():
    open_encoder(tiny_bert("plain")).sketch(TEXTS)
    (table,) = Path("hub").rglob(piece_table.TABLE_FILE)
    table.write_bytes(table.read_bytes()[:-9])
    with pytest.raises(ModelError, match="delete the folder"):
        open_encoder("plain").sketch(TEXTS)
