"""Classes that are retired by their label or their place, though no flag says so."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.identifiers import name_from_iri
from alignprompt.ontology.vocabulary import OBSOLETE_CLASS

_HINT = re.compile("obsolete|deprecated")
_BIN_NAME = re.compile(r"(?i)(?:obsolete|deprecated)(?:[ _-]?(?:class(?:es)?|terms?|concepts?|entit(?:y|ies)))?")
_MARK = re.compile(
    r"""^(?:obsolete|deprecated)(?:\s*:|\.\s|\s+-\s|_)       # OBSOLETE: gout
      | ^[(\[](?:obsolete|deprecated)[)\]]                   # [obsolete] gout
      | (?:[(\[](?:obsolete|deprecated)[)\]]                 # gout (obsolete)
         | \s-\s(?:obsolete|deprecated))$                    # gout - obsolete""",
    re.IGNORECASE | re.VERBOSE,
)
_FIRST_WORD = re.compile(r"((?i:obsolete)|DEPRECATED)\s+(.+)")


def retire_unflagged(records: Mapping[str, EntityRecord]) -> list[str]:
    """Flag the classes that lie in a bin for obsolete ones or are labelled as obsolete. Return their IRIs."""
    binned = _in_bins(records)
    labelled = {iri for iri, record in records.items() if _is_labelled_obsolete(record, records)}
    unflagged = sorted(iri for iri in binned | labelled if not records[iri].deprecated)
    for iri in unflagged:
        records[iri].deprecated = True
    for iri in binned:
        records[iri].parents = [parent for parent in records[iri].parents if parent != OBSOLETE_CLASS]
    return unflagged


def _in_bins(records: Mapping[str, EntityRecord]) -> set[str]:
    """Return the bins with all that is below them. The children of a class that is merely deprecated live on."""
    parents = set(chain.from_iterable(record.parents for record in records.values()))
    bins = [iri for iri in parents if _is_bin(iri, records.get(iri))]
    return _at_or_below(bins, records) & records.keys() if bins else set()


def _is_bin(iri: str, record: EntityRecord | None) -> bool:
    if record and record.label and _BIN_NAME.fullmatch(record.label):
        return True
    return bool(_HINT.search(iri.lower()) and _BIN_NAME.fullmatch(name_from_iri(iri)))


def _at_or_below(tops: Iterable[str], records: Mapping[str, EntityRecord]) -> set[str]:
    children = defaultdict(list)
    for iri, record in records.items():
        for parent in record.parents:
            children[parent].append(iri)
    reached, waiting = set(), list(tops)
    while waiting:
        iri = waiting.pop()
        reached.add(iri)
        waiting += children.pop(iri, [])
    return reached


def _is_labelled_obsolete(record: EntityRecord, records: Mapping[str, EntityRecord]) -> bool:
    if not record.label or not _HINT.search(record.label.lower()):
        return False
    if _MARK.search(record.label):
        return True
    if not (words := _FIRST_WORD.fullmatch(record.label)):
        return False
    # The bare word is OBO's mark, but also an adjective: obsolete stock is a live kind of stock.
    first_word, rest = words.groups()
    parent_labels = {(records[parent].label or "").lower() for parent in record.parents if parent in records}
    is_adjective = rest.lower() in parent_labels or (first_word.istitle() and bool(parent_labels))
    return not is_adjective
