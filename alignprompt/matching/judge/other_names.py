"""Ask for other names of the entities that have no good candidate, and search again with them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process, utils

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.judge.controls import Question
from alignprompt.matching.names.comparison import NameComparison
from alignprompt.matching.names.words import as_plain_words
from alignprompt.matching.numbering import CandidateNumbers, ClassNumbers
from alignprompt.matching.odds import to_log_odds
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.hierarchy import Flags
from alignprompt.ontology.languages import ENGLISH

Side = Literal["source", "target"]
Namer = Callable[[Side, Sequence[int], str], list[list[str]]]
"""Takes a side, some of its entities and the tag of the language that is wanted, and gives each entity's names."""

STEP = "other names"
FINDS_AN_ENTITY = 2
"""A name may be that of two entities, and the judge has to tell them apart."""

_GOOD_CANDIDATE = 0.25
"""From here, a yes of a modest judge can map a candidate that the entity already has."""
_LEAST_LIKENESS = 85
"""In percent. It allows for a plural or a hyphen in a short name, and not for another word."""
_UNFOUND_LOG_ODDS = float(to_log_odds(0.001))
"""A pair that no search had found stands with the least of the candidates."""
_SIDES: tuple[Side, Side] = ("source", "target")


class Find(NamedTuple):
    """A pair, and the name that led to it."""

    source: int
    target: int
    name: str


@dataclass(frozen=True, eq=False)
class NamingPlan:
    """The entities whose other names may be asked for. They are of the smaller side, where more have a counterpart."""

    side: Side
    entities: ClassNumbers
    language: str
    """That of most labels on the other side."""

    @classmethod
    def of(cls, context: Context, candidates: Candidates, max_questions: int) -> Self:
        """Take the entities with no good candidate, the nearest to having one first, as far as the questions go."""
        problem, lexicon = context.problem, context.lexicon
        from_source = problem.source.matchable.sum() <= problem.target.matchable.sum()
        side: Side = "source" if from_source else "target"
        ontology, names = getattr(problem, side), getattr(lexicon, side)
        best = np.zeros(len(ontology))
        np.maximum.at(best, getattr(candidates.pairs, side), candidates.with_given(candidates.confidence))
        lacking = np.flatnonzero(ontology.matchable & names.has_name & (best < _GOOD_CANDIDATE))
        entities = lacking[np.argsort(-best[lacking], kind="stable")][: max_questions // (1 + FINDS_AN_ENTITY)]

        other_names = lexicon.target if from_source else lexicon.source
        languages = Counter(other_names.language[name] for name in other_names.label[other_names.has_name].tolist())
        return cls(side, entities, max(languages, key=languages.__getitem__, default=ENGLISH))

    @property
    def other_side(self) -> Side:
        """The side that is searched."""
        return _SIDES[self.side == "source"]

    @property
    def max_questions(self) -> int:
        """A question for each entity's names, and one about each pair that these find."""
        return len(self.entities) * (1 + FINDS_AN_ENTITY)

    def pair(self, entity: int, other: int) -> tuple[int, int]:
        """Put an entity and one of the other side in the order of a pair."""
        return (entity, other) if self.side == "source" else (other, entity)

    def longest_questions(self, context: Context) -> list[Question]:
        """Stand in for the questions about what will be found, with the entities that have the most text."""
        other = getattr(context.problem, self.other_side)
        names = getattr(context.lexicon, self.other_side)
        of_names = np.bincount(names.owner, [len(text) for text in names.text])
        lengths = of_names + np.array([len(definition or "") for definition in other.definitions])
        longest = np.argsort(-lengths * other.matchable, kind="stable")[:FINDS_AN_ENTITY].tolist()
        return [Question(*self.pair(entity, found)) for entity in self.entities.tolist() for found in longest]


def find_by_other_names(context: Context, plan: NamingPlan, namer: Namer, mapped: Pairs) -> list[Find]:
    """Ask for the names of the planned entities that are still unmapped, and return the pairs that these lead to."""
    entities = np.setdiff1d(plan.entities, getattr(mapped, plan.side)).tolist()
    if not entities:
        return []
    table = getattr(context.lexicon, plan.other_side)
    offered = np.flatnonzero(table.is_full & getattr(context.problem, plan.other_side).matchable[table.owner])
    texts = [_plain(text) for text in table.texts(offered)]
    owners = table.owner[offered].tolist()

    finds = []
    for entity, names in zip(entities, namer(plan.side, entities, plan.language), strict=True):
        hits = _search(names, texts)
        own = [Find(*plan.pair(entity, owners[place]), name) for place, name in hits]
        finds += _allowed(context, own, mapped)[:FINDS_AN_ENTITY]
    return finds


def _plain(name: str) -> str:
    return " ".join(sorted(utils.default_process(as_plain_words(name)).split()))


def _search(names: Sequence[str], texts: Sequence[str]) -> list[tuple[int, str]]:
    """Return the places of the texts that are spelled like any of the names, each with that name, the nearest first.

    >>> _search(["Limes", "lime tree"], ["lemon", "lime", "lime tree"])
    [(2, 'lime tree'), (1, 'Limes')]
    """
    hits = [
        (likeness, place, name)
        for name in names
        for _, likeness, place in process.extract(_plain(name), texts, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
    ]
    return [(place, name) for _, place, name in sorted(hits, key=lambda hit: -hit[0])]


def _allowed(context: Context, finds: Sequence[Find], mapped: Pairs) -> list[Find]:
    """Keep the first find of each pair that could become a mapping."""
    first = {find[:2]: find for find in reversed(finds)}
    pairs = context.problem.of_like_kinds(Pairs.listed(first))
    pairs = pairs[~pairs.among(context.problem.rejected) & ~context.policy.rules_out(pairs, mapped)]
    allowed = {first[pair] for pair in pairs.tolist()}
    return [find for find in dict.fromkeys(finds) if find in allowed]


def with_pairs(context: Context, candidates: Candidates, found: Pairs) -> tuple[Candidates, CandidateNumbers]:
    """Return the candidates with rows for some more pairs, which no stage has seen; and where the old rows now are."""
    pairs = candidates.pairs | found
    is_old = pairs.among(candidates.pairs)

    def spread(column: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        longer = np.full(len(pairs), elsewhere, dtype=column.dtype)
        longer[is_old] = column
        return longer

    columns = {field.name: getattr(candidates, field.name) for field in fields(candidates)}
    flags = {name: column for name, column in columns.items() if isinstance(column, np.ndarray)}
    columns |= {name: spread(column, name == "eligible") for name, column in flags.items()}
    columns["values"] = {feature: spread(column, np.nan) for feature, column in candidates.values.items()}
    columns["steps"] = {stage: spread(step, 0.0) for stage, step in candidates.steps.items()}
    columns["steps"][STEP] = np.where(is_old, 0.0, _UNFOUND_LOG_ODDS)
    columns |= {"pairs": pairs, "names": NameComparison.of(context.likeness, pairs)}
    return replace(candidates, **columns), np.flatnonzero(is_old)


def were_scored(candidates: Candidates) -> Flags:
    """Say which candidates the stages have seen."""
    return np.asarray(candidates.steps.get(STEP, np.zeros(len(candidates))) == 0)
