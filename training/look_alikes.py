"""Lists in which look-alikes face each other, with no better counterpart on offer.

Two classes of one ontology are different things, however alike their names. That gives true non-matches of every
kind: opposites, numbered siblings, a parent and its child, the same words in another order.
"""

import random
from collections import defaultdict

import numpy as np

from alignprompt.matching.names.comparison import trigram_similarity
from alignprompt.matching.names.index import index_of
from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.names.substitutions import Substitutions
from alignprompt.matching.names.word_likeness import WordLikeness
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Search
from alignprompt.matching.retrieval import with_similar_names
from alignprompt.ontology import Ontology
from alignprompt.ontology.arrays import rank_in_group
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.hierarchy import row_of
from training.variation import Shape, mistyped, thinned, usable_classes

Pair = tuple[int, int]

CLASSES_SEARCHED = 4_000
NEAREST = 2
LONG_LIST = 80, 40
"""Its look-alikes, and its matches."""
SAME_WORDS_SHARE = 0.1
"""Look-alikes that have the very same words are rare, and are drawn more often than that so that they are learned."""
RENAMED_SHARE, MISTYPED_SHARE = 0.4, 0.1
"""Of the matches, those whose second side goes by a synonym, and those where it has a typo."""


def nearest_names(ontology: Ontology, rng: random.Random) -> tuple[list[Pair], list[Pair]]:
    """Return pairs of classes whose labels differ but are nearest to each other; and those with the same words."""
    labels_only = thinned(ontology, Shape(synonyms=0, edges=0), rng)
    lexicon = Lexicon.of(index_of(labels_only), index_of(labels_only))
    names, everything = lexicon.source, labels_only.matchable
    asking = np.array([rng.random() < CLASSES_SEARCHED / len(everything) for _ in everything])
    likeness = WordLikeness(lexicon, Substitutions(lexicon, Pairs.listed()))
    found = with_similar_names(likeness, [Search((asking, ~everything), (everything, everything))])
    found = found[names.bag[found.source] != names.bag[found.target]]
    near = found[rank_in_group(found.source, trigram_similarity(lexicon, found.source, found.target)) < NEAREST]

    by_bag = defaultdict(dict)
    for number, (bag, text) in enumerate(zip(names.bag.tolist(), names.text, strict=True)):
        by_bag[bag][text.casefold()] = number
    same_words = [tuple(texts.values())[:2] for texts in by_bag.values() if len(texts) > 1]

    numbers = [ontology.index[iri] for iri in labels_only.iris]
    return tuple([(numbers[left], numbers[right]) for left, right in pairs] for pairs in (near.tolist(), same_words))


def lists_of_look_alikes(
    ontology: Ontology,
    pairs: tuple[list[Pair], list[Pair]],
    rng: random.Random,
    *,
    with_synonyms: bool,
    short: bool = False,
) -> tuple[Ontology, Ontology]:
    """Draw two lists. In some, classes come with their parents, or with their initials as a synonym."""
    near, same_words = pairs
    look_alike_count, match_count = (rng.choice([1, 2, 5, 12]), rng.choice([0, 3, 10, 25, 50])) if short else LONG_LIST
    with_parents, with_acronyms = rng.random() < 1 / 2, rng.random() < 1 / 4
    drawn = rng.sample(near, look_alike_count)
    if not with_synonyms:  # Elsewhere the same words nearly always name one thing, listed twice.
        drawn += rng.sample(same_words, min(len(same_words), round(SAME_WORDS_SHARE * look_alike_count)))
    source = {left: ontology.names[left] for left, _ in drawn}
    target = {right: ontology.names[right] for _, right in drawn}

    # A short list is often the same on both sides, but for the one name in question.
    renames = not short or rng.random() < 1 / 3
    matched = rng.sample(usable_classes(ontology), match_count)
    if with_parents:
        matched += [parent for number in (*source, *target) for parent in row_of(ontology.is_a.parents, number)]
    for number in set(matched) - source.keys() - target.keys():
        source[number] = ontology.names[number]
        target[number] = _second_name(ontology, number, rng, with_synonyms and renames)

    def listed(labels: dict[int, str]) -> Ontology:
        records = {
            ontology.iris[number]: EntityRecord(
                label,
                synonyms=_initials(label) if with_acronyms else [],
                parents=ontology.parent_iris(number) if with_parents else [],
            )
            for number, label in labels.items()
        }
        return Ontology.from_records(records, ontology.origin)

    return listed(source), listed(target)


def _second_name(ontology: Ontology, number: int, rng: random.Random, with_synonyms: bool) -> str:
    synonyms = ontology.synonyms["exact"][number]
    if with_synonyms and synonyms and rng.random() < RENAMED_SHARE:
        return rng.choice(synonyms)
    return mistyped(ontology.names[number], rng) if rng.random() < MISTYPED_SHARE else ontology.names[number]


def _initials(label: str) -> list[tuple[str, str]]:
    words = label.split()
    return [("exact", "".join(word[0] for word in words).upper())] if len(words) > 1 else []
