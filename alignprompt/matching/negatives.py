"""Hard non-matches for a reference: entities of its kind that are near the right one by name, or in the hierarchy."""

import random
from collections import defaultdict
from itertools import chain, zip_longest

import numpy as np

from alignprompt.matching.names.index import index_of
from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.names.substitutions import Substitutions
from alignprompt.matching.names.word_likeness import WordLikeness
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Search
from alignprompt.matching.retrieval import sharing_words, with_similar_names
from alignprompt.ontology import Ontology

_RELATIVES_CONSIDERED = 40


def hard_negatives(
    source: Ontology, target: Ontology, matches: Pairs, excluded: Pairs, count: int, rng: random.Random
) -> Pairs:
    """Draw up to `count` for each match. A pair that shares a name is passed over: the reference may lack it."""
    lexicon = Lexicon.of(index_of(source), index_of(target))
    likeness = WordLikeness(lexicon, Substitutions(lexicon, matches))
    asked = np.isin(np.arange(len(source)), matches.source)
    usable = target.matchable
    by_name = defaultdict(list)
    for own, other in with_similar_names(likeness, [Search((asked, usable), (asked, usable))]).tolist():
        by_name[own].append(other)
    barred = set((excluded | sharing_words(lexicon)).tolist())
    hierarchy, drawn = index_of(target).hierarchy, []
    for own, match in matches.tolist():
        pools = [by_name[own], hierarchy.relatives(match, _RELATIVES_CONSIDERED)]
        pools = [[other for other in pool if target.kinds[other] == target.kinds[match]] for pool in pools]
        pools = [[other for other in pool if usable[other] and (own, other) not in barred] for pool in pools]
        chosen = [(own, other) for other in _drawn_in_turn(pools, rng)[:count]]
        barred.update(chosen)
        drawn += chosen
    return Pairs.listed(drawn)


def _drawn_in_turn(pools: list[list[int]], rng: random.Random) -> list[int]:
    """Draw from each pool in turn, at random, and each entity only once."""
    shuffled = [rng.sample(pool, len(pool)) for pool in rng.sample(pools, len(pools))]
    in_turn = (other for other in chain(*zip_longest(*shuffled)) if other is not None)
    return list(dict.fromkeys(in_turn))
