"""Read WordNet 3.0's database files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityRecord

DEBIAN_FOLDER = Path("/usr/share/wordnet")
"""Where the package wordnet-base puts them."""
PARTS_OF_SPEECH = {"n": "noun", "a": "adj", "v": "verb", "r": "adv"}

ANTONYM, HYPERNYM, PART_OF, PERTAINS_TO, SIMILAR_TO = "!", "@", "#p", "\\", "&"


class Pointer(NamedTuple):
    """A link to another synset. If it links two single words, they are numbered from 1; else both numbers are 0."""

    symbol: str
    synset: str
    own_word: int
    other_word: int


@dataclass(frozen=True)
class Synset:
    """One meaning. Its key is its part of speech and its offset."""

    key: str
    lemmas: list[str]
    pointers: list[Pointer]

    def linked(self, symbol: str) -> list[Pointer]:
        return [pointer for pointer in self.pointers if pointer.symbol == symbol]


def read_synsets(folder: Path) -> dict[str, Synset]:
    synsets = (
        _synset(part, line.split())
        for part, name in PARTS_OF_SPEECH.items()
        for line in _lines(folder / f"data.{name}")
    )
    return {synset.key: synset for synset in synsets}


def read_senses(folder: Path) -> dict[str, dict[str, list[str]]]:
    """Return each word's synsets by part of speech, the commonest first."""
    senses: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for part, name in PARTS_OF_SPEECH.items():
        for line in _lines(folder / f"index.{name}"):
            word, _, count, *rest = line.split()
            senses[word][part] = [part + offset for offset in rest[-int(count) :]]
    return senses


def read_plurals(folder: Path) -> dict[str, list[str]]:
    """Return the singulars of each irregular plural."""
    return {plural: singulars for plural, *singulars in map(str.split, _lines(folder / "noun.exc"))}


def read_licence(folder: Path) -> str:
    """Return the notice that has to go with every copy."""
    lines = (folder / "data.adj").read_text(encoding="ascii").splitlines()
    return "\n".join(re.sub(r"^ +\d+ ", "", line).rstrip() for line in lines if line.startswith(" "))


def noun_ontology(folder: Path) -> Ontology:
    """Return the common nouns as classes, with their synonyms, kinds and parts."""
    records = {
        f"wordnet:{synset.key}": EntityRecord(
            label=synset.lemmas[0],
            synonyms=[("exact", lemma) for lemma in synset.lemmas[1:]],
            parents=[f"wordnet:{pointer.synset}" for pointer in synset.linked(HYPERNYM)],
            links=[("part_of", f"wordnet:{pointer.synset}") for pointer in synset.linked(PART_OF)],
        )
        for synset in read_synsets(folder).values()
        if synset.key.startswith("n") and synset.linked(HYPERNYM)
    }
    return Ontology.from_records(records, "WordNet")


def word_list(folder: Path) -> Ontology:
    """Return the plain words of every part of speech as a flat list. Of synonyms, only the first is in it."""
    synsets = read_synsets(folder).values()
    words = {word for synset in synsets for word in synset.lemmas if word.isalpha() and word.islower()}
    with_synonyms = {word for synset in synsets if len(synset.lemmas) > 1 for word in synset.lemmas[1:]}
    return Ontology.from_records({f"word:{word}": EntityRecord(word) for word in words - with_synonyms}, "words")


def _lines(path: Path) -> Iterator[str]:
    """The licence stands on indented lines at the top."""
    return (line for line in path.read_text(encoding="ascii").splitlines() if not line.startswith(" "))


def _synset(part: str, fields: list[str]) -> Synset:
    pointers_at = 4 + 2 * int(fields[3], 16)
    # An adjective may end in a note on its position, such as "(p)".
    lemmas = [re.sub(r"\(\w+\)$", "", lemma).replace("_", " ") for lemma in fields[4:pointers_at:2]]
    pointers = []
    for start in range(pointers_at + 1, pointers_at + 1 + 4 * int(fields[pointers_at]), 4):
        symbol, offset, other_part, words = fields[start : start + 4]
        pointers.append(Pointer(symbol, other_part.replace("s", "a") + offset, int(words[:2], 16), int(words[2:], 16)))
    return Synset(part + fields[0], lemmas, pointers)
