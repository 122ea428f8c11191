"""The examples that the shipped pair classifier is tuned on."""

import random
from collections.abc import Callable, Iterator

import pandas as pd

from alignprompt.mappings import read_mappings
from alignprompt.models.name_pairs import PairTokenizer, plain_name
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityRecord
from alignprompt.tuning.examples import Example, examples_of
from training import wordnet
from training.scoreboard import Scoreboard
from training.sources import Sources

COUNTS = {
    "hpo": 56_000,
    "go": 7_000,
    "fma": 4_000,
    "nci": 7_000,
    "cl": 2_500,
    "zfa": 3_500,
    "xao": 1_500,
    "fbbt": 1_500,
    "chebi": 1_500,
    "dbpedia": 4_000,
    "schema": 4_000,
}
"""The most that each gives. HPO has the most synonyms that are reworded, not merely respelled."""
WORDNET_COUNT, ANTONYM_COUNT, BIOMAPPINGS_COUNT = 24_000, 2_000, 4_000
MAX_PIECES = 24
"""Of both names together. Time grows with length, and long names teach no more than short ones."""

RELATION_OF_PREDICATE = {"skos:exactMatch": "same", "skos:broadMatch": "narrower", "skos:narrowMatch": "broader"}


def examples_by_source(
    sources: Sources, scoreboard: Scoreboard, tokenizer: PairTokenizer, rng: random.Random
) -> dict[str, list[Example]]:
    def usable(example: Example) -> bool:
        length = len(tokenizer.pieces(example.first)) + len(tokenizer.pieces(example.second))
        return length <= MAX_PIECES and not is_on(scoreboard, example)

    def some(examples: Iterator[Example], count: int) -> list[Example]:
        kept = list(filter(usable, dict.fromkeys(examples)))
        return rng.sample(kept, min(count, len(kept)))

    def is_common(lemma: str) -> bool:
        """The model knows nothing of a word that it has to spell from pieces."""
        return lemma.islower() and len(tokenizer.pieces(lemma)) <= len(lemma.split())

    drawn = {
        name: examples_of(sources.ontology(name, with_properties=True), count, rng, usable)
        for name, count in COUNTS.items()
    }
    synsets = wordnet.read_synsets(sources.wordnet_folder)
    drawn["wordnet"] = examples_of(_common_senses(sources, synsets, is_common), WORDNET_COUNT, rng, usable)
    drawn["antonyms"] = some(_antonyms(synsets), ANTONYM_COUNT)
    drawn["biomappings"] = some(_biomappings(sources), BIOMAPPINGS_COUNT)
    drawn["fma-nci"] = list(filter(usable, dict.fromkeys(_fma_nci(sources))))
    return drawn


def is_on(scoreboard: Scoreboard, example: Example) -> bool:
    """Say whether the two names, as written or as the model reads them, are those of a scoreboard pair."""
    return scoreboard.holds([example.first, plain_name(example.first)], [example.second, plain_name(example.second)])


def _common_senses(sources: Sources, synsets: dict[str, wordnet.Synset], is_common: Callable[[str], bool]) -> Ontology:
    """WordNet's nouns and adjectives, each word in its first two senses only: a name comes without its context."""
    senses = wordnet.read_senses(sources.wordnet_folder)

    def names(synset: wordnet.Synset) -> list[str]:
        part = synset.key[0]
        common = filter(is_common, synset.lemmas)
        return [lemma for lemma in common if synset.key in senses[lemma.replace(" ", "_")].get(part, [])[:2]]

    named = {key: found for key, synset in synsets.items() if key[0] in "na" and (found := names(synset))}
    records = {
        f"wordnet:{key}": EntityRecord(
            label=label,
            synonyms=[("exact", lemma) for lemma in others],
            parents=[f"wordnet:{up.synset}" for up in synsets[key].linked(wordnet.HYPERNYM) if up.synset in named],
        )
        for key, (label, *others) in named.items()
    }
    return Ontology.from_records(records, "WordNet")


def _antonyms(synsets: dict[str, wordnet.Synset]) -> Iterator[Example]:
    for synset in synsets.values():
        for pointer in synset.linked(wordnet.ANTONYM):
            word, opposite = synset.lemmas[pointer.own_word - 1], synsets[pointer.synset].lemmas[pointer.other_word - 1]
            if word < opposite:
                yield Example(word, opposite, "different")


def _biomappings(sources: Sources) -> Iterator[Example]:
    """Accepted pairs of differing labels. A rejection says only that two are not the same, so it is left out."""
    table = pd.read_csv(sources.path("biomappings"), sep="\t", keep_default_na=False)
    for row in table[table["match"] == 1].itertuples():
        relation = RELATION_OF_PREDICATE.get(row.predicate_id)
        if relation and plain_name(row.subject_label) != plain_name(row.object_label):
            yield Example(row.subject_label, row.object_label, relation)


def _fma_nci(sources: Sources) -> Iterator[Example]:
    fma, nci, reference = sources.ontology("fma"), sources.ontology("nci"), read_mappings(sources.path("fma-nci"))
    for source, target, relation in zip(reference["source"], reference["target"], reference["relation"], strict=True):
        if relation == "=" and source in fma.index and target in nci.index:
            first, second = fma.names[fma.index[source]], nci.names[nci.index[target]]
            if plain_name(first) != plain_name(second):
                yield Example(first, second, "same")
