"""Find candidates by what their labels mean."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from alignprompt.matching.meanings import Meanings
from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.nearest import nearest
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Search
from alignprompt.models.encoders import Vectors
from alignprompt.ontology.hierarchy import Flags, Floats

_NEIGHBOURS = 3
_OPEN_NEIGHBOURS = 2
"""Sought apart, for an entity's nearest neighbours may all be taken."""
_SKETCHED_NEIGHBOURS = 1
_LEAST_SKETCHED = 0.7
"""Sketches that are less alike are seldom of one thing. Unrelated ontologies would give each entity such a pair."""
_MOST_EMBEDDED = 300
"""Of the pairs that sketches found, so many of the best go to the encoder, whatever their spelling says."""


class ByMeaning(NamedTuple):
    """The pairs that were found, and those of them that the encoder is to look at."""

    found: Pairs
    promising: Pairs


def by_vectors(meanings: Meanings, lexicon: Lexicon, searches: Sequence[Search]) -> ByMeaning:
    """Embed every label, and pair each open entity with its nearest ones."""
    found = Pairs.listed()
    for asking, offered in searches:
        found |= _neighbours(meanings.vectors, lexicon, Search(asking, offered), _NEIGHBOURS)[0]
        found |= _neighbours(meanings.vectors, lexicon, Search(asking, asking), _OPEN_NEIGHBOURS)[0]
    return ByMeaning(found, found)


def by_sketches(meanings: Meanings, lexicon: Lexicon, searches: Sequence[Search]) -> ByMeaning:
    """Pair each open entity with its nearest one by rough vectors, if that is near enough."""
    found = promising = Pairs.listed()
    for search in searches:
        pairs, cosine = _neighbours(meanings.sketches, lexicon, search, _SKETCHED_NEIGHBOURS)
        pairs, cosine = pairs[cosine >= _LEAST_SKETCHED], cosine[cosine >= _LEAST_SKETCHED]
        are_open = search.asking[0][pairs.source] & search.asking[1][pairs.target]
        mutual = np.flatnonzero(are_open & (cosine > np.maximum(*pairs.rivals(cosine))))
        found |= pairs
        promising |= pairs[mutual[np.argsort(-cosine[mutual], kind="stable")[:_MOST_EMBEDDED]]]
    return ByMeaning(found, promising)


def _neighbours(
    embed: Callable[[Sequence[str]], Vectors], lexicon: Lexicon, search: Search, count: int
) -> tuple[Pairs, Floats]:
    """Search both ways. Return the pairs and their cosines."""
    asking: tuple[Flags, Flags] = search.asking
    sources = np.flatnonzero(search.offered[0] & lexicon.source.has_name)
    targets = np.flatnonzero(search.offered[1] & lexicon.target.has_name)
    open_sources, open_targets = np.flatnonzero(asking[0][sources]), np.flatnonzero(asking[1][targets])
    if not (len(sources) and len(targets) and len(open_sources) + len(open_targets)):
        return Pairs.listed(), np.zeros(0)
    source_vectors = embed(lexicon.source.texts(lexicon.source.label[sources]))
    target_vectors = embed(lexicon.target.texts(lexicon.target.label[targets]))
    forward = nearest(source_vectors[open_sources], target_vectors, count)
    backward = nearest(target_vectors[open_targets], source_vectors, count)
    pairs, place = Pairs.with_places(
        sources[np.concatenate([open_sources[forward.query], backward.found])],
        targets[np.concatenate([forward.found, open_targets[backward.query]])],
    )
    cosine = np.zeros(len(pairs))
    cosine[place] = np.concatenate([forward.cosine, backward.cosine])
    return pairs, cosine
