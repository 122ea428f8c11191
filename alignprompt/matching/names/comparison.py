"""Compare the names of pairs of classes, and find the two that come closest. It does not matter which side is which."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.names.sameness import Sameness, sameness_of
from alignprompt.matching.names.substitutions import harmless_share
from alignprompt.matching.names.word_alignment import WordAlignment
from alignprompt.matching.names.word_likeness import WordLikeness
from alignprompt.matching.numbering import CandidateNumbers, NameNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.arrays import best_in_group, cross, group_max, rank_in_group, row_products
from alignprompt.ontology.hierarchy import Floats, Indices

_NAME_PAIRS_ALIGNED = 3
"""Besides the labels, so many of a candidate's pairs of names are aligned word by word, which is the dear step."""
_SUPPORT_BONUS = 0.1
_HARMLESS_BONUS = 0.2
"""These let a change that the ontologies know as harmless win between pairs of names that are about as alike."""


@dataclass(frozen=True, eq=False)
class SharedNames:
    """A row for each name that the two classes of a candidate have in common, of any kind."""

    candidate: CandidateNumbers
    source: NameNumbers
    target: NameNumbers
    sameness: Indices

    @classmethod
    def of(cls, lexicon: Lexicon, pairs: Pairs) -> Self:
        """Find the shared names."""
        source, target = lexicon.source, lexicon.target
        candidate, left, right = cross(
            source.label[pairs.source],
            source.count[pairs.source],
            target.label[pairs.target],
            target.count[pairs.target],
        )
        sameness = sameness_of(lexicon, left, right)
        same = sameness > Sameness.DIFFERENT
        return cls(candidate[same], left[same], right[same], sameness[same])


@dataclass(frozen=True, eq=False)
class NameComparison:
    """But for `shared`, each field has a row a candidate."""

    shared: SharedNames
    labels: WordAlignment
    label_sameness: Indices
    label_trigrams: Floats
    closest: WordAlignment
    best_trigrams: Floats
    support: Floats
    contrast: Floats
    """Both are about the change between the closest names."""
    most_harmless: Floats

    @classmethod
    def of(cls, likeness: WordLikeness, pairs: Pairs) -> Self:
        """Compare every full name of each source class with every one of its candidate."""
        lexicon, substitutions = likeness.lexicon, likeness.substitutions
        source, target = lexicon.source, lexicon.target
        candidate, left, right = full_name_pairs(lexicon, pairs)
        are_labels = (left == source.label[pairs.source][candidate]) & (right == target.label[pairs.target][candidate])
        wanted = are_labels | lexicon.are_comparable(left, right)
        candidate, left, right, are_labels = candidate[wanted], left[wanted], right[wanted], are_labels[wanted]
        sameness = sameness_of(lexicon, left, right)
        is_same = sameness > Sameness.DIFFERENT
        trigrams = trigram_similarity(lexicon, left, right)
        support = substitutions.support(substitutions.change(source.bag[left], target.bag[right]))

        promise = trigrams + _SUPPORT_BONUS * np.log1p(support) + is_same
        kept = np.flatnonzero(are_labels | (rank_in_group(candidate, promise) < _NAME_PAIRS_ALIGNED))
        aligned = WordAlignment.of(likeness, left[kept], right[kept])
        contrast = substitutions.contrast(source.bag[left[kept]], target.bag[right[kept]])
        harmless = np.where(is_same[kept], 1.0, harmless_share(support[kept], contrast))
        best = best_in_group(candidate[kept], aligned.similarity + _HARMLESS_BONUS * harmless)
        return cls(
            shared=SharedNames.of(lexicon, pairs),
            labels=aligned[np.flatnonzero(are_labels[kept])],
            label_sameness=sameness[are_labels],
            label_trigrams=trigrams[are_labels],
            closest=aligned[best],
            best_trigrams=group_max(candidate, trigrams, len(pairs)),
            support=support[kept[best]],
            contrast=contrast[best],
            most_harmless=group_max(candidate[kept], harmless, len(pairs)),
        )


def full_name_pairs(lexicon: Lexicon, pairs: Pairs) -> tuple[CandidateNumbers, NameNumbers, NameNumbers]:
    """List each pair's full names, every one of the source class with every one of the target class."""
    source, target = lexicon.source, lexicon.target
    return cross(
        source.label[pairs.source],
        source.full_count[pairs.source],
        target.label[pairs.target],
        target.full_count[pairs.target],
    )


def trigram_similarity(lexicon: Lexicon, source_names: NameNumbers, target_names: NameNumbers) -> Floats:
    """Return the cosine of each pair of names' letter trigrams."""
    source_bags, target_bags = lexicon.source.bag[source_names], lexicon.target.bag[target_names]
    return row_products(lexicon.trigrams, source_bags, lexicon.trigrams, target_bags)
