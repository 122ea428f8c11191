"""The cache of vectors saves work, and never changes a result."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import write
from tiny_bert import tiny_bert, use_hub_cache

from alignprompt import defaults
from alignprompt.models.cached_encoder import encoder_identity
from alignprompt.models.encoders import BertEncoder, open_encoder
from alignprompt.models.pooling import ACTIVATIONS, Dense, Pooling
from alignprompt.models.recipes import Recipe
from alignprompt.storage import vector_cache
from alignprompt.storage.vector_cache import VectorCache

TEXTS = ["renal failure", "kidney", "acute kidney failure", "kidney"]


def entries(name, count, size=1_536):
    rng = np.random.default_rng(list(name.encode()))
    return {f"{name} {number}".encode(): rng.bytes(size) for number in range(count)}


@pytest.fixture
def model(monkeypatch, isolated):
    use_hub_cache(monkeypatch, "hub")
    return tiny_bert("model")


@pytest.fixture
def embedded(monkeypatch):
    """The texts that reached a model."""
    texts, encode = [], BertEncoder.encode

    def noting(self, batch):
        texts.extend(batch)
        return encode(self, batch)

    monkeypatch.setattr(BertEncoder, "encode", noting)
    return texts


def test_a_second_run_embeds_only_what_is_new(model, embedded):
    first = open_encoder(model).encode(TEXTS)
    second = open_encoder(model).encode(["acute", *TEXTS])
    assert embedded == [*TEXTS[:3], "acute"]
    assert second[1:].tobytes() == first.tobytes()


def test_a_cached_vector_has_the_bits_of_one_that_is_embedded_alone():
    texts = [f"{'very ' * (number % 9)}rare disease {number}" for number in range(40)]
    encoder = open_encoder(defaults.ENCODER)
    encoder.encode(texts)
    alone = [encoder.encoder.encode([text]).tobytes() for text in texts]
    assert [row.tobytes() for row in encoder.encode(texts)] == alone


def test_a_changed_model_embeds_again(model, embedded):
    open_encoder(model).encode(["kidney"])
    open_encoder(tiny_bert(model, "F16")).encode(["kidney"])
    assert embedded == ["kidney", "kidney"]


def test_each_part_of_a_recipe_counts(model):
    layers = [Dense(np.eye(2) * scale, 0.0, ACTIVATIONS[name]) for scale in (1, 2) for name in ACTIVATIONS]
    recipes = [Recipe(), Recipe(prefix="a"), Recipe(prefix="a", pools_prefix=False), Recipe(lowercase=True)]
    recipes += [Recipe(Pooling(("cls",))), *(Recipe(Pooling(layers=(layer,))) for layer in layers)]
    assert len({encoder_identity(Path(model), recipe) for recipe in recipes}) == len(recipes)


def test_a_cache_that_cannot_be_made_changes_nothing(model):
    write("cache", "a file, where even root cannot make a folder")
    encoder = open_encoder(model)
    assert np.array_equal(encoder.encode(TEXTS), encoder.encoder.encode(TEXTS))


def test_a_file_that_is_no_cache_is_replaced():
    cache, stored = VectorCache(), entries("a", 3)
    write(cache.path, "not a database" * 99)
    assert cache.get(list(stored)) == {}
    cache.put(stored)
    assert cache.get(list(stored)) == stored


@given(seed=st.integers(0, 10_000), cut_off=st.booleans())
def test_damage_never_gives_a_wrong_vector(seed, cut_off):
    cache, stored = VectorCache(), entries("a", 200, size=32)
    cache.path.unlink(missing_ok=True)
    cache.put(stored)
    rng, content = np.random.default_rng(seed), np.fromfile(cache.path, dtype=np.uint8)
    content[rng.choice(np.flatnonzero(content), 8)] = rng.integers(256, size=8)
    content[: rng.integers(len(content)) if cut_off else None].tofile(cache.path)
    assert cache.get(list(stored)).items() <= stored.items()
    cache.put(stored)
    assert cache.get(list(stored)).items() <= stored.items()


def test_a_locked_cache_is_passed_over_and_kept(monkeypatch):
    monkeypatch.setattr(vector_cache, "_WAIT_SECONDS", 0)
    cache, stored = VectorCache(), entries("a", 3)
    cache.put(stored)
    with closing(sqlite3.connect(cache.path)) as other_run:
        other_run.execute("BEGIN EXCLUSIVE")
        cache.put(entries("b", 1))
        assert cache.get(list(stored)) == {}
    assert cache.get(list(stored)) == stored


def test_the_least_recently_used_make_room(monkeypatch):
    cache = VectorCache(max_bytes=1_000_000)
    reused, unused, new = entries("reused", 200), entries("unused", 200), entries("new", 300)
    monkeypatch.setattr(vector_cache, "_period", iter(range(99)).__next__)
    cache.put(reused)
    cache.put(unused)
    cache.get(list(reused))
    cache.put(new)
    assert cache.get([*reused, *new]) == reused | new
    assert len(cache.get(list(unused))) < 100


def test_runs_that_start_together_keep_all_their_vectors():
    shares = [entries(name, 500) | entries("common", 500) for name in "abcd"]
    with ThreadPoolExecutor(len(shares)) as pool:
        list(pool.map(lambda share: VectorCache().put(share), shares))
    assert [VectorCache().get(list(share)) for share in shares] == shares
