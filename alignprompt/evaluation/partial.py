"""Precision and recall with partial credit for near misses, after Ehrig and Euzenat (2005)."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from alignprompt.evaluation.alignment import Scores
from alignprompt.mappings.table import Pair
from alignprompt.ontology import Ontology
from alignprompt.similarity.engine import Similarity

_KINDS = ("parent", "child", "sibling", "elsewhere")


@dataclass(frozen=True, kw_only=True)
class SemanticScores(Scores):
    """Also the relaxed measures, and where the wrong mappings landed, seen from the right class."""

    semantic_precision: float
    semantic_recall: float
    semantic_f1: float
    hit_parent: int
    hit_child: int
    hit_sibling: int
    hit_elsewhere: int
    without_reference: int
    """Wrong mappings of which neither class is in the reference, and those of other kinds."""


def with_partial_credit(
    scores: Scores,
    predicted: Set[Pair],
    reference: Set[Pair],
    ontologies: tuple[Ontology, Ontology],
    measure: str,
) -> SemanticScores:
    """Credit a pair that shares one class with a reference pair by the similarity of the other two."""
    earned = dict.fromkeys(predicted & reference, 1.0)
    recalled, landed = dict(earned), dict[Pair, int]()
    for side, ontology in enumerate(ontologies):
        by_other = defaultdict(list)
        for pair in reference:
            by_other[pair[1 - side]].append(pair)
        engine = Similarity(ontology)
        usable = {iri for iri, present in zip(ontology.iris, engine.graph.present, strict=True) if present}
        misses = [(own, right) for own in sorted(predicted - reference) for right in by_other[own[1 - side]]]
        misses = [(own, right) for own, right in misses if {own[side], right[side]} <= usable]
        values = engine.terms(measure).values([own[side] for own, _ in misses], [right[side] for _, right in misses])
        hierarchy = engine.hierarchy
        for (own, right), value in zip(misses, np.nan_to_num(values).clip(0, 1).tolist(), strict=True):
            earned[own], recalled[right] = max(earned.get(own, 0), value), max(recalled.get(right, 0), value)
            hit, above = ontology.ids[ontology.index[own[side]]], hierarchy.parents(right[side])
            beside = not set(above).isdisjoint(hierarchy.parents(hit))
            kind = [hit in above, hit in hierarchy.children(right[side]), beside, True].index(True)
            landed[own] = min(landed.get(own, kind), kind)
    precision, recall = (
        sum(earned.values()) / max(len(predicted), 1),
        sum(recalled.values()) / max(len(reference), 1),
    )
    hits: dict[str, Any] = {f"hit_{name}": list(landed.values()).count(kind) for kind, name in enumerate(_KINDS)}
    return SemanticScores(
        **asdict(scores),
        semantic_precision=precision,
        semantic_recall=recall,
        semantic_f1=2 * precision * recall / (precision + recall or 1),
        **hits,
        without_reference=len(predicted - reference) - len(landed),
    )
