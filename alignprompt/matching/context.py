"""What every stage may consult, and the candidates that the stages start from."""

from dataclasses import dataclass
from functools import cached_property

from alignprompt.matching.anchors import anchors_by_name
from alignprompt.matching.by_meaning import ByMeaning, by_sketches, by_vectors
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.cross_references import CrossReferences
from alignprompt.matching.definitions import sharing_a_definition
from alignprompt.matching.instances import Instances
from alignprompt.matching.meanings import Meanings
from alignprompt.matching.names.comparison import NameComparison
from alignprompt.matching.names.index import index_of
from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.names.shared_languages import are_english
from alignprompt.matching.names.substitutions import Substitutions
from alignprompt.matching.names.word_likeness import WordLikeness
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.policy import Policy
from alignprompt.matching.problem import Problem, Search
from alignprompt.matching.retrieval import sharing_words, with_similar_names
from alignprompt.ontology import Hierarchy
from alignprompt.ontology.hierarchy import Flags

EMBED_ALL_UP_TO = 2_000
"""With no more entities than this, the encoder embeds every label. It takes about a second."""


@dataclass(frozen=True, eq=False)
class Context:
    """A problem, how it is to be solved, and what is learned from its two ontologies before any pair is scored."""

    problem: Problem
    policy: Policy
    meanings: Meanings | None = None
    embed_all: bool = False
    structure_measure: str | None = None
    ignore_xrefs: bool = False

    @cached_property
    def lexicon(self) -> Lexicon:
        """Both sides' names."""
        backgrounds = [index_of(ontology) for ontology in self.problem.background]
        return Lexicon.of(index_of(self.problem.source), index_of(self.problem.target), backgrounds)

    @property
    def hierarchies(self) -> tuple[Hierarchy, Hierarchy]:
        """Both sides' kinds and parts."""
        return index_of(self.problem.source).hierarchy, index_of(self.problem.target).hierarchy

    @cached_property
    def sharing_words(self) -> Pairs:
        """The pairs that have names with the same words."""
        return self.problem.of_like_kinds(sharing_words(self.lexicon))

    @cached_property
    def anchors(self) -> Pairs:
        """The known pairs, and those that alone share a name."""
        allowed = self.sharing_words[~self.sharing_words.among(self.problem.rejected)]
        return anchors_by_name(self.lexicon, allowed, self.problem.known)

    @cached_property
    def embeds_all(self) -> bool:
        """Whether every label gets its vector. Sketches are too rough to translate."""
        source, target = self.problem.source, self.problem.target
        is_small = source.matchable.sum() + target.matchable.sum() <= EMBED_ALL_UP_TO
        wanted = self.embed_all or is_small or not are_english(index_of(source), index_of(target))
        return self.meanings is not None and bool(wanted)

    @cached_property
    def cross_references(self) -> CrossReferences:
        """What the two sides cite, with how far each vocabulary can be trusted here."""
        return CrossReferences.of(self.problem, self.anchors, ignore=self.ignore_xrefs)

    @cached_property
    def instances(self) -> Instances:
        """The individuals of both sides' classes."""
        return Instances.of(self.problem.source, self.problem.target)

    @cached_property
    def likeness(self) -> WordLikeness:
        """How well words stand for each other in these ontologies."""
        return WordLikeness(self.lexicon, Substitutions(self.lexicon, self.anchors))


def find_candidates(context: Context, retrieved: Pairs | None = None) -> Candidates:
    """Retrieve the pairs that look alike, mean alike or are stated to be; add the given ones; compare their names."""
    problem = context.problem
    source, target = problem.source, problem.target
    searches = problem.searches(*_open_entities(context))
    by_meaning = _with_similar_meanings(context, searches)
    if retrieved:
        # A user's retriever is there for what spelling misses, so the encoder is to look at all its pairs.
        by_meaning = ByMeaning(by_meaning.found | retrieved, by_meaning.promising | retrieved)
    stated = context.cross_references.pairs | context.instances.pairs | sharing_a_definition(source, target)
    found = context.sharing_words | with_similar_names(context.likeness, searches) | by_meaning.found
    found |= problem.of_like_kinds(stated)
    pairs = found | problem.known | problem.rejected | problem.wanted
    pairs = pairs[~source.deprecated[pairs.source] & ~target.deprecated[pairs.target]]
    rejected = pairs.among(problem.rejected)
    return Candidates(
        pairs,
        NameComparison.of(context.likeness, pairs),
        known=pairs.among(problem.known),
        rejected=rejected,
        eligible=source.matchable[pairs.source] & target.matchable[pairs.target] & ~rejected,
        by_meaning=pairs.among(by_meaning.promising),
        stated=pairs.among(stated),
    )


def _open_entities(context: Context) -> tuple[Flags, Flags]:
    """Say which entities have to search. One that is anchored by its label has found what it would."""
    source, target, anchors = context.lexicon.source, context.lexicon.target, context.anchors
    by_label = source.bag[source.label[anchors.source]] == target.bag[target.label[anchors.target]]
    settled = anchors[by_label] | context.problem.known
    open_sources = context.problem.source.matchable & source.has_name
    open_targets = context.problem.target.matchable & target.has_name
    open_sources[settled.source] = False
    open_targets[settled.target] = False
    return open_sources, open_targets


def _with_similar_meanings(context: Context, searches: list[Search]) -> ByMeaning:
    if context.meanings is None:
        return ByMeaning(Pairs.listed(), Pairs.listed())
    return (by_vectors if context.embeds_all else by_sketches)(context.meanings, context.lexicon, searches)
