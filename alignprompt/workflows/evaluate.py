"""Score mappings, or ranked candidate lists, against a reference."""

import logging
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from alignprompt.errors import InputError
from alignprompt.evaluation.alignment import Scores
from alignprompt.evaluation.ranking import RankingScores, score_ranking
from alignprompt.mappings import MappingsLike, pairs_of, read_mappings
from alignprompt.mappings.candidate_lists import (
    UNMATCHED,
    CandidateList,
    holds_candidate_lists,
    read_candidate_lists,
)
from alignprompt.mappings.table import Pair
from alignprompt.ontology import Ontology, OntologyLike, apart_from
from alignprompt.ontology.identifiers import split_iri
from alignprompt.ontology.kinds_named import covering
from alignprompt.ontology.loading import load_classes
from alignprompt.ontology.vocabulary import OBO_IN_OWL
from alignprompt.settings.evaluation import ScoringOptions
from alignprompt.settings.reading import KINDS
from alignprompt.storage.datasets import find_task
from alignprompt.workflows.identifiers import (
    ABSENT,
    absent_entities,
    covering_pairs,
    current_iris,
    describe,
    number_pairs,
)

Ontologies = tuple[Ontology, Ontology]

_UNKNOWN = "unknown"

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Reference:
    """A reference's equivalences, and the pairs that count for nothing."""

    truth: Set[Pair]
    ignored: Set[Pair]
    ontologies: Ontologies | None

    @classmethod
    def read(
        cls,
        reference: MappingsLike,
        train: MappingsLike | None,
        ontologies: Ontologies | None,
        *,
        classes_only: bool = False,
    ) -> Self:
        """Read a reference. Its `?` cells and the training pairs are ignored."""
        origin = describe(reference, "the reference")
        table = _read(reference, origin, ontologies, classes_only)
        truth = pairs_of(table)
        if not truth:
            raise InputError(f"{origin}: holds no equivalences to score against")
        ignored = pairs_of(table, "?") | _on_vocabulary(truth)
        if train is not None:
            known = pairs_of(_read(train, describe(train, "train"), ontologies, classes_only))
            _check_sides(truth, known, describe(train, "train"))
            ignored |= known
        return cls(truth, ignored, ontologies)

    @property
    def wanted(self) -> Set[Pair]:
        """The pairs that an alignment is to find."""
        return self.truth - self.ignored

    def on_context(self, claims: Set[Pair]) -> set[Pair]:
        """Return the predictions on classes that are there only as context."""
        return {pair for pair in claims if self.ontologies and any(map(_is_context, self.ontologies, pair))}

    def counted(self, claims: Set[Pair]) -> set[Pair]:
        """Return the predictions that are either right or wrong."""
        return set(claims - self.ignored - _on_vocabulary(claims) - self.on_context(claims))


def _on_vocabulary(pairs: Set[Pair]) -> set[Pair]:
    """Return the pairs of OBO's own housekeeping classes."""
    return {pair for pair in pairs if any(OBO_IN_OWL in iri for iri in pair)}


def evaluate(
    predicted: object,
    reference: MappingsLike | None = None,
    *,
    source: OntologyLike | None = None,
    target: OntologyLike | None = None,
    train: MappingsLike | None = None,
    threshold: float | None = ScoringOptions.threshold,
    classes_only: bool = ScoringOptions.classes_only,
    semantic: str | None = ScoringOptions.semantic,
) -> Scores:
    """Return precision, recall and F1 under Bio-ML's rules and, for candidate lists, MRR and Hits@k.

    `predicted` is a file, a frame, or the result of `align` or `rank`. With the ontologies, CURIEs and old
    ids are resolved, and predictions on context classes are dropped, and `by_kind` has each kind's scores.
    Training pairs count for nothing. A task's name or folder stands for its reference and ontologies.
    `semantic` names a term measure for partial credit.

    >>> from alignprompt.storage.locations import DATASETS
    >>> reference = read_mappings(DATASETS / "demo/reference.tsv")
    >>> evaluate(reference.head(10), reference).precision
    1.0
    """
    rules = ScoringOptions(threshold=threshold, classes_only=classes_only, semantic=semantic)
    predicted = getattr(predicted, "lists", getattr(predicted, "mappings", predicted))
    if task := find_task(reference):
        reference, source, target = task.file("reference"), source or task.source, target or task.target
    train = given.file("train") if (given := find_task(train)) else train
    if isinstance(predicted, list) or _is_lists(predicted):
        least = -np.inf if rules.threshold is None else rules.threshold
        return _evaluate_lists(predicted, reference, least, _load_both(source, target))
    if reference is None:
        raise InputError(f"{describe(predicted, 'the predictions')}: has no TgtCandidates, so it needs a reference")
    if (source is None) != (target is None) or ((rules.classes_only or rules.semantic) and source is None):
        raise InputError("give both ontologies, with --source and --target")
    ontologies = _load_both(source, target)
    standard = Reference.read(reference, train, ontologies, classes_only=rules.classes_only)
    offered = _read(predicted, describe(predicted, "the predictions"), ontologies, rules.classes_only)
    if rules.threshold is not None:
        offered = offered[~(offered["confidence"] < rules.threshold)]
    truth, claims = standard.truth, pairs_of(offered)
    _check_sides(claims, truth, describe(reference, "the reference"))
    ignored, context = standard.ignored | _on_vocabulary(claims), standard.on_context(claims)
    scores = _scores(claims, truth, ignored, context)
    if ontologies is None:
        return scores
    if rules.semantic:
        from alignprompt.evaluation.partial import with_partial_credit

        scores = with_partial_credit(scores, standard.counted(claims), standard.wanted, ontologies, rules.semantic)
    by_kind = {
        group: _scores(claims & pairs, truth & pairs, ignored, context & pairs)
        for group, pairs in _by_kind(claims | truth, ontologies).items()
    }
    return replace(scores, by_kind=by_kind)


def _scores(claims: Set[Pair], truth: Set[Pair], ignored: Set[Pair], context: Set[Pair]) -> Scores:
    """A prediction on a context class is dropped, but a reference pair on one is still missed."""
    scores = Scores.of(claims - context, truth, ignored=ignored)
    return replace(scores, ignored=scores.ignored + len(context))


def _by_kind(pairs: Set[Pair], ontologies: Ontologies) -> dict[str, set[Pair]]:
    """Sort pairs by the kind of their source or, where that is absent, of their target."""
    sides = [covering(ontology, (pair[side] for pair in pairs)) for side, ontology in enumerate(ontologies)]
    groups: dict[str, set[Pair]] = {group: set() for group in (*KINDS, _UNKNOWN)}
    for pair in pairs:
        kinds = (own.kind_of(own.index[iri]) for own, iri in zip(sides, pair, strict=True) if iri in own.index)
        groups[next((kind.group for kind in kinds), _UNKNOWN)].add(pair)
    return {group: members for group, members in groups.items() if members}


def _load_both(source: OntologyLike | None, target: OntologyLike | None) -> Ontologies | None:
    if source is None or target is None:
        return None
    first = load_classes(source)
    return first, apart_from(load_classes(target), [first])


def _is_lists(given: object) -> bool:
    return bool(describe(given, "")) and holds_candidate_lists(str(given))


def _is_context(ontology: Ontology, iri: str) -> bool:
    return iri in ontology.index and not ontology.use_in_alignment[ontology.index[iri]]


def _read(given: object, origin: str, ontologies: Ontologies | None, classes_only: bool) -> pd.DataFrame:
    table = read_mappings(given)  # type: ignore[arg-type]
    table = table[table["target"] != UNMATCHED]
    if ontologies is None:
        return table
    ontologies = covering_pairs(table, *ontologies)
    names = table["source"].tolist(), table["target"].tolist()
    numbers = number_pairs(*names, *ontologies, origin, merge=True)
    for column, texts, found, ontology in zip(("source", "target"), names, numbers, ontologies, strict=True):
        table[column] = [text if n == ABSENT else ontology.iris[n] for text, n in zip(texts, found, strict=True)]
    if classes_only:
        # Classes have the first numbers.
        left, right = (
            (found != ABSENT) & (found < len(own.classes)) for found, own in zip(numbers, ontologies, strict=True)
        )
        return table[left & right]
    if cause := absent_entities(*names, *numbers, *ontologies):
        _log.warning("%s: %s. They are scored all the same; --classes-only leaves them out", origin, cause)
    return table


def _check_sides(predicted: Set[Pair], reference: Set[Pair], origin: str) -> None:
    """Refuse a reference that cannot be about these predictions, rather than score it as 0."""
    if not (predicted and reference):
        return
    ours, theirs = _namespaces(predicted), _namespaces(reference)
    reversed_hits = len({(right, left) for left, right in predicted} & reference)
    if reversed_hits > len(predicted & reference) or (
        ours.isdisjoint(theirs) and not ours.isdisjoint((right, left) for left, right in theirs)
    ):
        raise InputError(f"{origin}: its sides are swapped: its sources are the other file's targets")
    if ours.isdisjoint(theirs):
        raise InputError(
            f"{origin}: its entities are not in the ontologies that the other file maps: it has pairs like "
            f"{' = '.join(min(reference))}, not like {' = '.join(min(predicted))}. "
            "If one of them holds CURIEs, give --source and --target"
        )


def _namespaces(pairs: Iterable[Pair]) -> set[Pair]:
    return {(split_iri(left)[0], split_iri(right)[0]) for left, right in pairs}


def _evaluate_lists(
    predicted: object, reference: MappingsLike | None, threshold: float, ontologies: Ontologies | None
) -> RankingScores:
    origin = describe(predicted, "the predictions")
    lists = predicted if isinstance(predicted, list) else read_candidate_lists(origin)
    if not lists or any(row.scores is None and row.candidates for row in lists):
        raise InputError(f"{origin}: its candidates have no scores; `alignprompt rank` gives them some")
    if ontologies:
        lists = _current_lists(lists, ontologies, origin)
    if reference is not None:
        listed = {(row.source, row.gold) for row in lists}
        truth = pairs_of(read_mappings(reference))
        if ontologies:
            truth = _current_pairs(truth, ontologies, describe(reference, "the reference"))
        _check_sides(listed, truth, describe(reference, "the reference"))
        if stray := {pair for pair in listed - truth if pair[1] != UNMATCHED}:
            raise InputError(f"{origin}: its TgtEntity column has {' = '.join(min(stray))}, which the reference lacks")
        if _is_lists(reference):
            # A list that was left out is a miss, or results could be bettered by dropping the hard ones.
            lists = [*lists, *(CandidateList(*pair, (), ()) for pair in sorted(truth - listed))]
    return score_ranking(lists, threshold)


def _current_pairs(pairs: Set[Pair], ontologies: Ontologies, origin: str) -> set[Pair]:
    sources = current_iris(sorted(left for left, _ in pairs), ontologies[0], origin)
    targets = current_iris(sorted(right for _, right in pairs), ontologies[1], origin)
    return {(sources.get(left, left), targets.get(right, right)) for left, right in pairs}


def _current_lists(lists: list[CandidateList], ontologies: Ontologies, origin: str) -> list[CandidateList]:
    sources = current_iris((row.source for row in lists), ontologies[0], origin)
    named = (name for row in lists for name in (row.gold, *row.candidates) if name != UNMATCHED)
    targets = current_iris(named, ontologies[1], origin)
    return [_current_list(row, sources, targets) for row in lists]


def _current_list(row: CandidateList, sources: Mapping[str, str], targets: Mapping[str, str]) -> CandidateList:
    """Two ids of one entity are one candidate, with the better of their scores."""
    scores = row.scores or ()
    best: dict[str, int] = {}
    for place, name in enumerate(row.candidates):
        iri = targets.get(name, name)
        if iri not in best or scores[place] > scores[best[iri]]:
            best[iri] = place
    return CandidateList(
        sources.get(row.source, row.source),
        targets.get(row.gold, row.gold),
        tuple(best),
        tuple(scores[place] for place in best.values()),
        tuple(row.answers[place] for place in best.values()) if row.answers else None,
    )
