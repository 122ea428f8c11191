"""Align two ontologies."""

import logging
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alignprompt import defaults
from alignprompt.mappings import MappingSet, MappingsLike, format_of, mapping_table, write_mappings
from alignprompt.mappings.alignment import ontology_iri
from alignprompt.mappings.objects import to_deeponto, to_rdflib
from alignprompt.matching.evidence import explained_mappings
from alignprompt.matching.matcher import Decision, Matcher
from alignprompt.models import ModelLike, Spending
from alignprompt.ontology import Ontology, OntologyLike
from alignprompt.prompts.presets import PromptLike
from alignprompt.reports.review import review_page
from alignprompt.settings.checking import converted
from alignprompt.settings.matching import MatchSettings
from alignprompt.storage.files import PathLike
from alignprompt.storage.runs import RunFolder
from alignprompt.workflows.callable_judge import JudgeFunction
from alignprompt.workflows.model_judge import JudgeSummary, ModelJudge
from alignprompt.workflows.preparation import Preparation
from alignprompt.workflows.problems import Backgrounds, MatchInputs, prepare_matching, shared_entities
from alignprompt.workflows.training import Training

_RUN_FILES = ("mappings.tsv", "runners_up.tsv", "replies.jsonl", "report.html")
_LEAST_RUNNER_UP = 0.005

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """The mappings, the pairs that each stage left, and what was asked of the model."""

    mappings: pd.DataFrame
    stages: dict[str, int]
    judge: JudgeSummary | None = None
    spending: Spending | None = None
    run_folder: Path | None = None
    shared: int = 0
    """How many entities have the same IRI on both sides. They anchor the rest, and are not among the mappings."""
    shared_by_kind: dict[str, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.mappings)

    def __repr__(self) -> str:
        return f"<Alignment: {len(self):,} mappings>"

    def write(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the mappings as `.sssom.tsv`, `.rdf` or `.tsv`. Only `overwrite` lets a person's decisions be lost."""
        mappings, chosen = MappingSet.of_table(self.mappings), format_of(path)
        write_mappings(mappings, path, overwrite=overwrite)
        if lost := chosen.lost_rows(mappings):
            _log.warning("%s: %s cannot hold %s", path, chosen.name, "; ".join(lost))

    def to_rdflib(self) -> Any:
        """Return the mappings as an `rdflib.Graph`."""
        return to_rdflib(self.mappings)

    def to_deeponto(self) -> list[Any]:
        """Return the mappings as DeepOnto's `EntityMapping`s."""
        return to_deeponto(self.mappings)


def align(
    source: OntologyLike,
    target: OntologyLike | None = None,
    output: PathLike | None = None,
    *,
    model: ModelLike = defaults.MODEL,
    prompt: PromptLike | None = None,
    judge: JudgeFunction | None = None,
    train: MappingsLike | None = None,
    background: Backgrounds = (),
    run_folder: PathLike | None = None,
    dry_run: bool = False,
    overwrite: bool = False,
    **options: object,
) -> Alignment:
    """Find the equivalent entities of two ontologies. Files are written only where a path is given.

    A task's name or folder can stand for both ontologies. `options` are the fields of `MatchOptions`, `ReadOptions`,
    `Kinds`, `Branches` and `ModelOptions`. A dry run gives no mappings, only the most that the questions would take.
    An output that has a person's decisions besides those in `train` is replaced only with `overwrite`.

    `judge` takes the place of a model. It gets a list of questions, each with `source`, `target`, `source_label` and
    `target_label`, and returns for each the probability of an equivalence, or `None`.

    >>> from alignprompt.storage.locations import DATASETS
    >>> result = align(DATASETS / "demo/clinic.ttl", DATASETS / "demo/registry.obo", model="none")
    >>> result.mappings.loc[0, ["source_label", "target_label"]].tolist()
    ['disease', 'Disorder']
    """
    settings = MatchSettings.from_keywords(options)
    dry_run = converted("dry_run", dry_run, bool)
    if output is not None:
        format_of(output)
    folder = None if run_folder is None or dry_run else RunFolder(run_folder, "align", _RUN_FILES)
    preparation = Preparation(folder=folder, mapping_file=output, overwrite=overwrite)
    inputs = MatchInputs(source, target, model, prompt, train, background, judge=judge)
    problem, training, asked = prepare_matching(inputs, settings, preparation)

    judges = asked.judges(problem)
    matcher = Matcher.of(problem, settings.matching)
    if dry_run:
        return Alignment(mapping_table({"source": [], "target": []}), {}, spending=asked.estimate(matcher))
    decision = matcher.decide(judges, asked.namer)
    shared = shared_entities(problem.source, problem.target)
    result = Alignment(
        _mappings(decision, training, asked.name),
        decision.stages,
        asked.summarise(decision.judgement),
        asked.spending,
        folder.path if folder else None,
        len(shared),
        dict(Counter(problem.source.kind_of(number).noun for number in shared.source.tolist())),
    )
    # The record comes first, so that the run is not lost if someone has edited the output meanwhile.
    if folder:
        recorded = matcher.options.as_recorded() | asdict(settings.reading) | asdict(settings.branches)
        recorded |= asdict(settings.entities)
        recorded["threshold"] = matcher.context.policy.threshold
        _record(preparation, result, decision, training, asked, recorded)
    if output is not None:
        result.write(output, overwrite=overwrite)
    if result.spending:
        result.spending.require_no_failure()
    return result


def _mappings(decision: Decision, training: Training, model: str) -> pd.DataFrame:
    """Return what the matcher proposes, and the training rows as they were given."""
    problem = decision.context.problem
    proposed = explained_mappings(decision, np.flatnonzero(decision.chosen & ~decision.candidates.known), model)
    ontologies = _iri_of(problem.source), _iri_of(problem.target)
    return replace(training.beside(proposed), ontologies=ontologies).as_table()


def _iri_of(ontology: Ontology) -> str:
    """Individuals often have a namespace of their own, and may outnumber the classes."""
    return ontology_iri(ontology.classes.iris or ontology.iris)


def _record(
    preparation: Preparation,
    result: Alignment,
    decision: Decision,
    training: Training,
    judge: ModelJudge,
    settings: dict[str, Any],
) -> None:
    problem, candidates, replies = decision.context.problem, decision.candidates, judge.replies
    shared = problem.known[~problem.known.among(training.known)]
    chosen = explained_mappings(decision, np.flatnonzero(decision.chosen & ~candidates.pairs.among(shared)), judge.name)
    still_open = candidates.eligible & ~decision.chosen & ~decision.context.policy.rules_out(candidates.pairs, shared)
    near = still_open & (decision.confidence >= _LEAST_RUNNER_UP)
    runners_up = explained_mappings(decision, np.flatnonzero(near | candidates.rejected), judge.name)
    summary = {"stages": result.stages, "shared": result.shared, "judge": result.judge, "spending": result.spending}
    summary["shared_by_kind"] = result.shared_by_kind
    # In the trial, a pair is asked under every prompt. The page shows the reply that counted.
    counted = replies[replies["configuration"] == result.judge.prompt] if result.judge and len(replies) else replies
    page = review_page(problem.source, problem.target, chosen, runners_up, counted, summary, training.given)
    contents = result.mappings, runners_up, replies, page
    preparation.record(settings | judge.settings, summary, dict(zip(_RUN_FILES, contents, strict=True)))
