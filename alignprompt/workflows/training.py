"""The mappings that a run is given: what they tell the matcher, and how they come through to its output."""

import logging
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from alignprompt.errors import InputError
from alignprompt.mappings import MappingSet, mapping_table, pairs_of
from alignprompt.mappings.decisions import decided
from alignprompt.mappings.kinds import kind_columns
from alignprompt.mappings.sssom_writing import TOOL
from alignprompt.mappings.table import texts_of
from alignprompt.mappings.vocabulary import SHARED_SLOTS, UNSPECIFIED, denies_equivalence, table_name
from alignprompt.matching.evidence import GIVEN
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology import Ontology
from alignprompt.workflows.identifiers import ABSENT, absent_entities, covering_pairs, number_pairs

_INHERITED = ("curie_map", "extension_definitions", "license")
"""What a set passes on to one that takes its rows. Its id, title and version are its own."""

_log = logging.getLogger(__name__)


def _no_rows() -> pd.DataFrame:
    return mapping_table({"source": [], "target": []})


@dataclass(frozen=True, eq=False)
class Training:
    """A training set, found in two ontologies."""

    given: MappingSet = field(default_factory=lambda: MappingSet(_no_rows()))
    """All its rows, with the ontologies' IRIs where they name an entity."""
    kept: pd.DataFrame = field(default_factory=_no_rows)
    """The rows that the output takes: those that state a relation of two live entities."""
    known: Pairs = field(default_factory=Pairs.listed)
    rejected: Pairs = field(default_factory=Pairs.listed)
    """The pairs that are not equivalent: rejections, and those that were given another relation."""

    @classmethod
    def of(cls, mappings: MappingSet, source: Ontology, target: Ontology, origin: str) -> Self:
        """Find the rows' entities, and warn of the rows that cannot be used."""
        mappings = _as_part_of_a_new_set(mappings)
        if unpaired := (~mappings.paired).sum():
            _log.warning("%s: %d rows have a literal or NoTermFound on a side. They are left out", origin, unpaired)
        rows = _in_ontologies(
            mappings.rows[mappings.paired & (mappings.rows["relation"] != "?")], source, target, origin
        )

        def pairs(chosen: "pd.Series[bool]") -> Pairs:
            # Rows on a kind that is not being matched tell the matcher nothing, and are only carried.
            return Pairs.listed(
                (source.index[own], target.index[other])
                for own, other in rows.loc[chosen, ["source", "target"]].to_numpy()
                if own in source.index and other in target.index
            )

        exact, negated = rows["relation"] == "=", rows["negated"]
        known, rejected = pairs(exact & ~negated), pairs(exact & negated)
        if conflicts := pairs_of(rows) & pairs_of(rows, negated=True):
            raise InputError(f"{origin}: {' = '.join(min(conflicts))} is both accepted and rejected")
        otherwise = pairs(rows["relation"].map(denies_equivalence).astype(bool) & ~negated)
        rejected |= otherwise[~otherwise.among(known)]

        given = pd.concat([mappings.rows.drop(rows.index), rows]).sort_index()
        return cls(replace(mappings, rows=given), _for_the_output(rows[~negated]), known, rejected)

    def beside(self, proposed: pd.DataFrame) -> MappingSet:
        """Return the proposed mappings and the kept rows, in the order of their entities."""
        if self.kept.empty:
            return MappingSet(proposed.reset_index(drop=True))
        rows = pd.concat([proposed, self.kept]).sort_values(["source", "target"], kind="stable", ignore_index=True)
        gaps = {name: "" for name in self.kept if name not in proposed and self.kept[name].dtype.kind == "O"}
        return replace(self.given, rows=rows.fillna(gaps))


def _as_part_of_a_new_set(mappings: MappingSet) -> MappingSet:
    """Write on each row what the set says of all its rows, for it will not hold of those that join them."""
    rows, metadata = mappings.rows.copy(), mappings.metadata
    is_ours = metadata.get("mapping_tool") == TOOL
    for slot in SHARED_SLOTS:
        if metadata.get(slot) and not (is_ours and slot.startswith("mapping_tool")):
            values = metadata[slot] if isinstance(metadata[slot], list) else [metadata[slot]]
            shared = "|".join(map(str, values))
            rows[slot] = [cell or shared for cell in texts_of(rows, slot)]
    return MappingSet(
        rows, {key: metadata[key] for key in _INHERITED if key in metadata}, mappings.headers, is_new=True
    )


def _in_ontologies(rows: pd.DataFrame, source: Ontology, target: Ontology, origin: str) -> pd.DataFrame:
    """Return the rows of two live entities, with their IRIs, and with their names and kinds where a row has none."""
    source, target = covering_pairs(rows, source, target)
    names = rows["source"].tolist(), rows["target"].tolist()
    left, right = number_pairs(*names, source, target, origin)
    if cause := absent_entities(*names, left, right, source, target):
        _log.warning("%s: %s. They are left out", origin, cause)
    present = np.minimum(left, right) != ABSENT
    retired = present & (source.deprecated[left] | target.deprecated[right])
    if retired.any():
        _log.warning("%s: %d mappings name a deprecated entity. They are left out", origin, retired.sum())
    live = present & ~retired
    rows = rows[live].copy()
    for side, ontology, numbers in (("source", source, left[live]), ("target", target, right[live])):
        rows[side] = [ontology.iris[number] for number in numbers]
        labels = zip(texts_of(rows, f"{side}_label"), numbers, strict=True)
        rows[f"{side}_label"] = [label or ontology.names[number] for label, number in labels]
    for name, found in kind_columns(source, target, left[live].tolist(), right[live].tolist()).items():
        rows[name] = [stated or own for stated, own in zip(texts_of(rows, name), found, strict=True)]
    return mapping_table(rows)


def _for_the_output(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(given=True)
    rows["justification"] = [cell or UNSPECIFIED for cell in texts_of(rows, "justification")]
    # A person's row gets no comment that they did not write.
    comments = zip(texts_of(rows, "evidence"), decided(rows), strict=True)
    rows["evidence"] = [comment if comment or is_decided else GIVEN for comment, is_decided in comments]
    # A set with no confidences at all is a plain list of what is known, which the run is sure of.
    if rows["confidence"].isna().all() and table_name("confidence") not in rows:
        rows.loc[rows["relation"] == "=", "confidence"] = 1.0
    return rows[~rows.astype(str).duplicated()]
