"""Find the pairs that are worth scoring, without visiting all pairs. A class that is taken can still be found."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from alignprompt.matching.names.kinds import FULL, Kind
from alignprompt.matching.names.lexicon import Lexicon, NameTable
from alignprompt.matching.names.word_likeness import WordLikeness
from alignprompt.matching.numbering import ClassNumbers, NameNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Search
from alignprompt.ontology.arrays import cross, group_max, rank_in_group, row_products, scale_rows
from alignprompt.ontology.hierarchy import Flags, Floats, Indices, incidence
from alignprompt.storage.machine import core_count

MAX_HOMONYM_PAIRS = 400
"""A name that would pair up more classes than this tells nothing by itself."""

_CLASSES_KEPT = 6
_NAMES_KEPT = 20
"""For each name that is searched for. Several of them may belong to one class."""
_LEAST_SIMILARITY = 0.3
"""Without a floor, unrelated ontologies would give each class its full share of hopeless candidates."""
_LEAST_SHARE_OF_BEST = 0.5
"""Names that the search finds less than half as alike as the best one are not measured again."""
_POSTINGS_A_QUERY = 6_000
"""The most entries of the inverted index that one name may visit. It makes the search linear."""
_LEAST_STAND_IN = 0.4
_MOST_STAND_INS = 40
_STAND_IN_WEIGHT = 0.7
"""All of a word's stand-ins together weigh less than the word, so that its own spelling comes first."""
_WHOLE_WORD_WEIGHT = 0.4
"""Beside all its trigrams together. More would hide the words that differ only in an ending."""
_NAMES_A_BLOCK = 1_000


@dataclass(frozen=True, eq=False)
class _Spelled:
    """Some names of one side, each with its class and its unit vector of trigrams."""

    owner: ClassNumbers
    vectors: sparse.csr_array

    def of(self, classes: Flags) -> "_Spelled":
        rows = np.flatnonzero(classes[self.owner])
        return _Spelled(self.owner[rows], self.vectors[rows])


def sharing_words(lexicon: Lexicon) -> Pairs:
    """Return the pairs of classes that have names with the same words."""
    pairs = Pairs.listed()
    # Kind by kind, so that a crowd which shares a synonym cannot hide the two that have it as their label.
    for kind in (Kind.LABEL, FULL, max(Kind)):
        pairs |= in_one_row(lexicon.source.holders(kind), lexicon.target.holders(kind))
    return pairs


def with_similar_names(likeness: WordLikeness, searches: Sequence[Search]) -> Pairs:
    """Pair each asking entity with the nearest ones that the other side offers, by their names' trigrams."""
    lexicon, found = likeness.lexicon, Pairs.listed()
    if not (lexicon.source.is_full.any() and lexicon.target.is_full.any()):
        return found
    trigrams = _trigrams_with_stand_ins(likeness)
    source, target = (_spelled(lexicon, names, trigrams) for names in (lexicon.source, lexicon.target))
    corrected = _sharing_corrected_words(likeness)
    for asking, offered in searches:
        forward = _nearest(source.of(asking[0]), target.of(offered[1]))
        backward = _nearest(target.of(asking[1]), source.of(offered[0]))
        asked_by_source = asking[0][corrected.source] & offered[1][corrected.target]
        asked_by_target = asking[1][corrected.target] & offered[0][corrected.source]
        found |= forward | Pairs.of(backward.target, backward.source) | corrected[asked_by_source | asked_by_target]
    return found


def _sharing_corrected_words(likeness: WordLikeness) -> Pairs:
    """Pair the classes whose names have the same words but for typos. A search can miss a name of common words."""
    lexicon = likeness.lexicon
    word_count, bag_count = len(lexicon.words), lexicon.bags.shape[0]
    correct = incidence(np.arange(word_count), likeness.corrections, (word_count, word_count))
    _, corrected_bag = np.unique(likeness.substitutions.fingerprints(lexicon.bags @ correct), return_inverse=True)
    merge = incidence(corrected_bag, np.arange(bag_count), (bag_count, bag_count))
    return in_one_row(merge @ lexicon.source.classes_by_bag, merge @ lexicon.target.classes_by_bag)


def in_one_row(source: sparse.csr_array, target: sparse.csr_array) -> Pairs:
    """Pair the source classes of each row with the target classes of that row, unless they are a crowd."""
    source_counts, target_counts = np.diff(source.indptr).astype(np.int64), np.diff(target.indptr)
    source_counts[source_counts * target_counts > MAX_HOMONYM_PAIRS] = 0
    _, left, right = cross(source.indptr[:-1], source_counts, target.indptr[:-1], target_counts)
    return Pairs.of(source.indices[left], target.indices[right])


def _trigrams_with_stand_ins(likeness: WordLikeness) -> sparse.csr_array:
    """Give each word its trigrams and, at a lower weight, those of the words that can best stand for it.

    The whole word counts as one more trigram. It is rare even where all its letters are common, and so is searched.
    A typo is searched as the word that it stands for, since its own rare trigrams would lead the search astray.
    """
    stand_ins = likeness.stand_ins.tocoo()
    kept = (stand_ins.data > _LEAST_STAND_IN) & (rank_in_group(stand_ins.row, stand_ins.data) < _MOST_STAND_INS)
    best = sparse.csr_array((stand_ins.data[kept], (stand_ins.row[kept], stand_ins.col[kept])), shape=stand_ins.shape)
    weights = sparse.diags_array(_STAND_IN_WEIGHT / np.maximum(best.sum(axis=1), 1))
    trigrams = likeness.lexicon.word_trigrams
    whole_word = sparse.diags_array(_WHOLE_WORD_WEIGHT * np.sqrt(trigrams.multiply(trigrams).sum(axis=1)))
    own = sparse.hstack([trigrams, whole_word], format="csr")
    return (own + weights @ best @ own).astype(np.float32)[likeness.corrections]


def _spelled(lexicon: Lexicon, names: NameTable, trigrams: sparse.csr_array) -> _Spelled:
    rows = np.flatnonzero(names.is_full)
    blocks = [scale_rows(lexicon.bags[names.bag[block]] @ trigrams) for block in _blocks(rows)]
    return _Spelled(names.owner[rows], sparse.vstack(blocks, format="csr").sorted_indices())


def _blocks(rows: NameNumbers) -> list[NameNumbers]:
    return np.array_split(rows, len(rows) // _NAMES_A_BLOCK + 1)


def _nearest(queries: _Spelled, index: _Spelled) -> Pairs:
    """Return pairs of an asking class and one of its nearest classes."""
    if not (len(queries.owner) and len(index.owner)):
        return Pairs.listed()
    postings = index.vectors.T.tocsr()

    def search(block: NameNumbers) -> tuple[NameNumbers, NameNumbers, Floats]:
        """The search sees only a part of each name, so what it finds is measured again in whole."""
        products = _rarest_part(queries.vectors[block], np.diff(postings.indptr)) @ postings
        row, found = _best_of_each_row(products)
        return block[row], found, row_products(queries.vectors, block[row], index.vectors, found)

    with ThreadPoolExecutor(core_count()) as pool:
        results = list(pool.map(search, _blocks(np.arange(len(queries.owner)))))
    asked, found, similarity = map(np.concatenate, zip(*results, strict=True))
    pairs, pair_of = Pairs.with_places(queries.owner[asked], index.owner[found])
    best = group_max(pair_of, similarity, len(pairs))
    return pairs[(best >= _LEAST_SIMILARITY) & (rank_in_group(pairs.source, best) < _CLASSES_KEPT)]


def _best_of_each_row(products: sparse.csr_array) -> tuple[Indices, Indices]:
    """Return the rows and columns of each row's largest values. Most are far from it, and are dropped unsorted."""
    counts = np.diff(products.indptr)
    best = np.maximum.reduceat(products.data, products.indptr[:-1][counts > 0])
    bar = np.maximum(_LEAST_SHARE_OF_BEST * best, _LEAST_SIMILARITY / 2)
    places = np.flatnonzero(products.data >= np.repeat(bar, counts[counts > 0]))
    row = np.searchsorted(products.indptr, places, side="right") - 1
    kept = rank_in_group(row, products.data[places]) < _NAMES_KEPT
    return row[kept], products.indices[places[kept]]


def _rarest_part(queries: sparse.csr_array, posting_lengths: Indices) -> sparse.csr_array:
    """Keep each query's rarest trigrams, as far as its allowance of postings goes."""
    row = np.repeat(np.arange(queries.shape[0]), np.diff(queries.indptr))
    cost = posting_lengths[queries.indices]
    cheapest_first = np.lexsort((cost, row))
    spent = np.concatenate([[0], np.cumsum(cost[cheapest_first], dtype=np.int64)])
    spent_in_row = spent[1:] - spent[queries.indptr[row]]
    part = queries.copy()
    part.data[cheapest_first[spent_in_row > _POSTINGS_A_QUERY]] = 0
    part.eliminate_zeros()
    return scale_rows(part)
