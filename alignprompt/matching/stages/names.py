"""Which names two classes share, and how alike the others are. It sees every candidate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist
from scipy import sparse

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.features import AGAINST, EITHER, FOR, Features
from alignprompt.matching.names.comparison import NameComparison
from alignprompt.matching.names.kinds import Kind
from alignprompt.matching.names.sameness import Sameness
from alignprompt.matching.names.words import is_serial
from alignprompt.matching.numbering import BagNumbers, CandidateNumbers, ClassNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.stages.stage import Stage
from alignprompt.ontology.arrays import group_max, group_sum, row_products
from alignprompt.ontology.entities import EntityKind
from alignprompt.ontology.hierarchy import Flags, Floats, Indices
from alignprompt.ontology.languages import ENGLISH

_AMPLE_OVERLAP = 0.05
_IMAGINED_ANCHORS = 5
"""Counted in with the real ones, so that two short lists are not taken for unrelated."""
_AMPLE_LETTERS = 12
_AMPLE_SUPPORT = 100


@dataclass(frozen=True, eq=False)
class Names:
    """The candidates' compared names."""

    context: Context
    pairs: Pairs
    compared: NameComparison

    @cached_property
    def shared_kinds(self) -> tuple[Indices, Indices]:
        """For each shared name, the better and the worse of the kinds that it has for the two classes."""
        lexicon, shared = self.context.lexicon, self.compared.shared
        kinds = lexicon.source.kind[shared.source], lexicon.target.kind[shared.target]
        return np.minimum(*kinds), np.maximum(*kinds)

    def count_shared(self, counted: Flags) -> Floats:
        """Count some of the shared names, for each candidate."""
        return group_sum(self.compared.shared.candidate, counted.astype(float), len(self.pairs))

    @cached_property
    def label_coverage(self) -> tuple[Floats, Floats]:
        """The share of each label's weight that any name of the other class holds."""
        lexicon, labels = self.context.lexicon, self.compared.labels
        source_words, target_words = lexicon.class_words
        return (
            self._covered(lexicon.source.bag[labels.source], target_words, self.pairs.target),
            self._covered(lexicon.target.bag[labels.target], source_words, self.pairs.source),
        )

    def _covered(self, bags: BagNumbers, class_words: sparse.csr_array, classes: ClassNumbers) -> Floats:
        lexicon = self.context.lexicon
        weighted = (lexicon.bags @ sparse.diags_array(lexicon.rarity)).tocsr()
        whole = weighted.sum(axis=1)[bags]
        held = row_products(weighted, bags, class_words, classes)
        return np.divide(held, whole, out=np.zeros(len(bags)), where=whole > 0)


FEATURES = Features[Names]()


@FEATURES.add(FOR)
def same_label(names: Names) -> Flags:
    """The labels have the same words, in a harmless order."""
    return names.compared.label_sameness > Sameness.DIFFERENT


@FEATURES.add(FOR)
def label_is_name(names: Names) -> Floats:
    """How many of the two labels are a label or a synonym of the other class."""
    better, worse = names.shared_kinds
    return names.count_shared((better == Kind.LABEL) & (worse <= Kind.SYNONYM))


@FEATURES.add(FOR)
def shared_names(names: Names) -> Floats:
    """The labels and synonyms that both have."""
    _, worse = names.shared_kinds
    return names.count_shared(worse <= Kind.SYNONYM)


@FEATURES.add(FOR)
def label_is_acronym(names: Names) -> Flags:
    """One class has only an acronym for its label, and the other lists that acronym."""
    better, worse = names.shared_kinds
    return names.count_shared((better == Kind.LABEL) & (worse == Kind.ACRONYM)) > 0


@FEATURES.add(FOR)
def label_is_related(names: Names) -> Flags:
    """One class's label is a related synonym of the other, which is OBO's scope where none is given."""
    better, worse = names.shared_kinds
    return names.count_shared((better == Kind.LABEL) & (worse == Kind.RELATED)) > 0


@FEATURES.add(FOR)
def weak_names(names: Names) -> Floats:
    """The acronyms and related synonyms that one has and the other has too."""
    _, worse = names.shared_kinds
    return names.count_shared(worse >= Kind.ACRONYM)


@FEATURES.add(FOR)
def lent_names(names: Names) -> Flags:
    """They share a name that a background ontology lent."""
    _, worse = names.shared_kinds
    return names.count_shared(worse == Kind.LENT) > 0


@FEATURES.add(FOR)
def shared_letters(names: Names) -> Floats:
    """The length of the longest full name that both have. A short one is more easily shared by chance."""
    lexicon, shared = names.context.lexicon, names.compared.shared
    _, worse = names.shared_kinds
    letters = (lexicon.word_counts @ lexicon.word_lengths)[lexicon.source.bag[shared.source]]
    return group_max(shared.candidate, letters * (worse <= Kind.LENT), len(names.pairs)).clip(max=_AMPLE_LETTERS)


@FEATURES.add(FOR)
def label_length(names: Names) -> Floats:
    """The words of the shorter label, up to three. One word has more senses than two."""
    lexicon, labels = names.context.lexicon, names.compared.labels
    lengths = np.diff(lexicon.bags.indptr)
    return np.minimum(lengths[lexicon.source.bag[labels.source]], lengths[lexicon.target.bag[labels.target]]).clip(
        max=3
    )


@FEATURES.add(FOR)
def bridge(names: Names) -> Floats:
    """Above 0 where background ontologies take the two for one class, and below where they tell them apart."""
    votes, pairs = np.zeros(len(names.pairs)), names.pairs
    for source, target in names.context.lexicon.bridges:
        strength = np.minimum(source.strength[pairs.source], target.strength[pairs.target])
        votes += np.where(source.counterpart[pairs.source] == target.counterpart[pairs.target], strength, -strength)
    return votes


@FEATURES.add(FOR)
def trigrams(names: Names) -> Floats:
    """The best cosine of two names' letter trigrams."""
    return names.compared.best_trigrams


@FEATURES.add(FOR)
def label_trigrams(names: Names) -> Floats:
    """The cosine of the labels' letter trigrams."""
    return names.compared.label_trigrams


@FEATURES.add(FOR)
def spelling(names: Names) -> Floats:
    """The share of letters that the closest names have in the same order."""
    lexicon, closest = names.context.lexicon, names.compared.closest
    texts = lexicon.source.texts(closest.source), lexicon.target.texts(closest.target)
    return cpdist(*texts, scorer=fuzz.ratio, processor=str.lower) / 100


@FEATURES.add(FOR)
def words(names: Names) -> Floats:
    """The share of the closest names' words that is shared or explained."""
    return names.compared.closest.similarity


@FEATURES.add(FOR)
def label_words(names: Names) -> Floats:
    """The share of the labels' words that is shared or explained."""
    return names.compared.labels.similarity


@FEATURES.add(FOR)
def plain_words(names: Names) -> Floats:
    """The share of the closest names' words that is shared."""
    return names.compared.closest.plain_similarity


@FEATURES.add(FOR)
def harmless(names: Names) -> Floats:
    """The best share of cases in which the change between two of their names keeps a class."""
    return names.compared.most_harmless


@FEATURES.add(FOR)
def support(names: Names) -> Floats:
    """The classes that have two names which differ as the closest names do."""
    return names.compared.support.clip(max=_AMPLE_SUPPORT)


@FEATURES.add(AGAINST)
def contrast(names: Names) -> Floats:
    """The pairs of classes in one ontology whose names differ as the closest names do, for each case of support."""
    return names.compared.contrast / (names.compared.support + 1)


@FEATURES.add(AGAINST)
def lesser_unexplained(names: Names) -> Floats:
    """The unexplained weight of the closest name that has less."""
    return np.minimum(*names.compared.closest.unexplained)


@FEATURES.add(AGAINST)
def greater_unexplained(names: Names) -> Floats:
    """The unexplained weight of the closest name that has more."""
    return np.maximum(*names.compared.closest.unexplained)


@FEATURES.add(AGAINST)
def words_of_both(names: Names) -> Floats:
    """The lesser unexplained weight, in words that the other side uses too, and so would have chosen."""
    closest = names.compared.closest
    in_source, in_target = (words.sum(axis=0) > 0 for words in names.context.lexicon.class_words)
    return np.asarray(np.minimum(closest.source_unexplained @ in_target, closest.target_unexplained @ in_source))


@FEATURES.add(AGAINST)
def unshared_words(names: Names) -> Indices:
    """The words that only one of the closest names has."""
    closest = names.compared.closest
    return np.diff(closest.source_unexplained.indptr) + np.diff(closest.target_unexplained.indptr)


@FEATURES.add(AGAINST)
def unshared_serials(names: Names) -> Floats:
    """The unexplained weight of numbers, single letters and signs."""
    serial = np.array([is_serial(word) for word in names.context.lexicon.words], dtype=float)
    closest = names.compared.closest
    return closest.source_unexplained @ serial + closest.target_unexplained @ serial


@FEATURES.add(FOR)
def lesser_coverage(names: Names) -> Floats:
    """How much of a label the other class's names hold, for the label that is covered less."""
    return np.minimum(*names.label_coverage)


@FEATURES.add(FOR)
def greater_coverage(names: Names) -> Floats:
    """How much of a label the other class's names hold, for the label that is covered more."""
    return np.maximum(*names.label_coverage)


@FEATURES.add(FOR)
def overlap(names: Names) -> Floats:
    """The share of the smaller ontology that is anchored. Where it is tiny, the two are about different things."""
    problem = names.context.problem
    smaller = min(len(problem.source), len(problem.target))
    share = (len(names.context.anchors) + _IMAGINED_ANCHORS) / (smaller + _IMAGINED_ANCHORS)
    return np.where(across_languages.measure(names), np.nan, min(share, _AMPLE_OVERLAP))


@FEATURES.add(EITHER)
def across_languages(names: Names) -> Flags:
    """The two have no language in common, so their spelling says little."""
    source, target = names.context.lexicon.source, names.context.lexicon.target
    both_named = source.has_name[names.pairs.source] & target.has_name[names.pairs.target]
    return both_named & ~names.context.lexicon.share_a_language(names.pairs)


@FEATURES.add(EITHER)
def not_in_english(names: Names) -> Flags:
    """One of the closest names is in a language of whose words we know little."""
    lexicon, closest = names.context.lexicon, names.compared.closest
    source, target = (np.array(table.language) != ENGLISH for table in (lexicon.source, lexicon.target))
    return np.asarray(source[closest.source] | target[closest.target])


@FEATURES.add(EITHER)
def of_properties(names: Names) -> Flags:
    """The two are properties, whose names are vaguer than those of classes."""
    kinds = names.context.problem.source.kinds[names.pairs.source]
    return (kinds != EntityKind.CLASS) & (kinds != EntityKind.INDIVIDUAL)


@FEATURES.add(EITHER)
def of_individuals(names: Names) -> Flags:
    """The two are individuals. Many a person, place and work has the same name."""
    return np.asarray(names.context.problem.source.kinds[names.pairs.source] == EntityKind.INDIVIDUAL)


def shares_a_full_name(candidates: Candidates) -> Flags:
    """Say which candidates have a label or synonym in common, their own or a lent one."""
    return candidates[shared_names] + candidates[lent_names] > 0


def _explain(context: Context, candidates: Candidates, rows: CandidateNumbers) -> list[str]:
    source, target = context.lexicon.source, context.lexicon.target
    shared, closest = candidates.names.shared, candidates.names.closest
    kinds = np.maximum(source.kind[shared.source], target.kind[shared.target])
    best_last = np.argsort(-kinds, kind="stable")
    best_shared = dict(zip(shared.candidate[best_last].tolist(), best_last.tolist(), strict=True))

    def reason(row: int) -> str:
        if candidates.names.label_sameness[row] >= Sameness.SAME_TEXT:
            return "same label"
        left, right = source.text[closest.source[row]], target.text[closest.target[row]]
        alike = f"names '{left}' and '{right}' are {candidates[words][row]:.0%} alike"
        if row not in best_shared:
            return alike
        name = source.text[shared.source[best_shared[row]]]
        return {
            Kind.LABEL: "labels with the same words",
            Kind.SYNONYM: f"shared name '{name}'",
            Kind.LENT: f"name '{name}' shared through a background ontology",
            Kind.ACRONYM: f"shared acronym '{name}'; {alike}",
            Kind.RELATED: f"shared related synonym '{name}'; {alike}",
        }[Kind(int(kinds[best_shared[row]]))]

    return [reason(row) for row in rows.tolist()]


STAGE = Stage(
    name="names",
    select=lambda context, candidates: np.ones(len(candidates), dtype=bool),
    examine=lambda context, candidates, rows: Names(context, candidates.pairs, candidates.names),
    features=FEATURES,
    explain=_explain,
    tree_count=100,
    tree_depth=4,
)
