"""Encoders and retrievers that are given as objects."""

import json
import threading
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from samples import CLINIC, REGISTRY, turtle

import alignprompt
from alignprompt.errors import InputError, ModelError
from alignprompt.matching import context
from alignprompt.matching.matcher import Matcher
from alignprompt.matching.problem import Problem
from alignprompt.settings.matching import MatchOptions

S, T = "http://example.org/s#", "http://example.org/t#"


class Glossary:
    """Gives a word and its translation one vector, and all other texts unrelated ones."""

    def __init__(self, scale=1.0):
        self.scale, self.seen = scale, Counter()
        self.lock = threading.Lock()  # It cannot be copied, as a client with a connection cannot.

    def __repr__(self):
        return "Glossary(key='secret')"

    def encode(self, texts):
        self.seen.update(texts)
        seeds = [zlib.crc32(text.replace("zebu", "cattle").encode()) for text in texts]
        return [(self.scale * np.random.default_rng(seed).normal(size=64)).tolist() for seed in seeds]


class Returning:
    name = "my-part"

    def __init__(self, function):
        self.encode = self.retrieve = function


@pytest.fixture
def problem():
    source = turtle("s.ttl", {"a": "animal", "c": ("cattle", "a"), "h": ("horse", "a")})
    target = turtle("t.ttl", {"a": "animal", "z": ("zebu", "a"), "h": ("horse", "a")})
    return Problem(alignprompt.load(source), alignprompt.load(target))


def confidences(problem, **options):
    candidates = Matcher.of(problem, MatchOptions(**options)).candidates
    names = [(problem.source.names[left], problem.target.names[right]) for left, right in candidates.pairs.tolist()]
    return dict(zip(names, candidates.confidence.tolist(), strict=True))


def test_an_encoder_object_finds_what_spelling_cannot(problem):
    assert ("cattle", "zebu") not in confidences(problem, encoder="none")
    found = confidences(problem, encoder=Glossary())
    assert found["cattle", "zebu"] > found["cattle", "horse"]


def test_the_length_of_its_vectors_does_not_matter(problem):
    assert confidences(problem, encoder=Glossary(scale=64)) == pytest.approx(confidences(problem, encoder=Glossary()))


def test_without_sketches_a_large_task_embeds_each_text_once(problem, monkeypatch):
    monkeypatch.setattr(context, "EMBED_ALL_UP_TO", 0)
    encoder = Glossary()
    assert ("cattle", "zebu") in confidences(problem, encoder=encoder)
    assert set(encoder.seen.values()) == {1}


def test_an_encoders_own_sketches_are_used(problem, monkeypatch):
    monkeypatch.setattr(context, "EMBED_ALL_UP_TO", 0)
    encoder, rough = Glossary(), Glossary()
    encoder.sketch = rough.encode
    assert ("cattle", "zebu") in confidences(problem, encoder=encoder)
    assert "zebu" in rough.seen


def test_a_manifest_has_only_the_objects_names():
    retriever = Returning(lambda source, target: [])
    alignprompt.align(CLINIC, REGISTRY, model="none", encoder=Glossary(), retriever=retriever, run_folder="run")
    manifest = Path("run/run.json").read_text()
    settings = json.loads(manifest)["settings"]
    assert (settings["encoder"], settings["retriever"]) == ("Glossary", "my-part")
    assert "secret" not in manifest


@pytest.mark.parametrize(
    ("encode", "cause"),
    [
        (lambda texts: np.ones((1, 4)), "must return a row a text"),
        (lambda texts: np.ones(len(texts)), "must return a row a text"),
        (lambda texts: texts, "must return a dense array of numbers"),
        (lambda texts: np.full((len(texts), 4), np.nan), "returned a number that is not finite"),
        (lambda texts: np.eye(len(texts)), r"returned rows of \d+ numbers, and then of"),
    ],
)
def test_bad_vectors_are_refused(problem, encode, cause):
    with pytest.raises(ModelError, match=f"encoder my-part: encode {cause}"):
        confidences(problem, encoder=Returning(encode))


def test_retrieved_pairs_join_the_candidates_and_are_scored(problem):
    retriever = Returning(lambda source, target: ((S + "c", iri) for iri in target.iris * 2))
    usual, found = confidences(problem, encoder="none"), confidences(problem, encoder="none", retriever=retriever)
    assert found.keys() == usual.keys() | {("cattle", name) for name in ("animal", "zebu", "horse")}
    assert 0 < found["cattle", "horse"] < found["horse", "horse"]


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        (None, "retrieve must return pairs of IRIs, not None"),
        ([(0, 1)], r"each pair must be a source IRI and a target IRI, not \(0, 1\)"),
        ([(S + "c", T + "z", 0.9)], "each pair must be"),
        ((S + "c", T + "z"), "each pair must be"),
        ([(T + "z", S + "c")], "its sides are swapped"),
        ([(S + "c", T + "yak")], r".*t\.ttl has no class with the IRI .*#yak"),
    ],
)
def test_bad_pairs_are_refused(problem, returned, cause):
    with pytest.raises(InputError, match=f"retriever my-part: {cause}"):
        confidences(problem, encoder="none", retriever=Returning(lambda source, target: returned))


@pytest.mark.parametrize("given", [{"encoder": None}, {"encoder": 3}, {"encoder": Glossary}, {"retriever": "bm25"}])
def test_what_is_no_such_part_is_refused_before_any_work(given):
    with pytest.raises(InputError, match=r"must be .*an object with (encode|retrieve)\("):
        alignprompt.align("absent.ttl", "absent.obo", **given)
