"""Read a matching problem's inputs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from alignprompt import defaults
from alignprompt.errors import InputError
from alignprompt.mappings import MappingSet, MappingsLike, read_mapping_set
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.matching.repair import repair_program
from alignprompt.models import ModelLike
from alignprompt.ontology import Ontology, OntologyLike, load
from alignprompt.ontology.entities import EntityKind
from alignprompt.ontology.kinds_named import groups_named
from alignprompt.ontology.loading import of_kinds
from alignprompt.prompts.presets import PromptLike, prompt_files
from alignprompt.settings.matching import MatchSettings
from alignprompt.settings.reading import KINDS, Kinds
from alignprompt.storage.datasets import task_files
from alignprompt.workflows.callable_judge import CallableJudge, JudgeFunction
from alignprompt.workflows.identifiers import describe
from alignprompt.workflows.model_choice import can_read
from alignprompt.workflows.model_judge import ModelJudge
from alignprompt.workflows.preparation import Preparation
from alignprompt.workflows.training import Training

Backgrounds = OntologyLike | Sequence[OntologyLike]

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class MatchInputs:
    """What a command that matches was given, besides its options. With no target, the source is a task."""

    source: OntologyLike
    target: OntologyLike | None
    model: ModelLike
    prompt: PromptLike | None
    train: MappingsLike | None
    background: Backgrounds
    named: tuple[Sequence[str], Sequence[str]] = ((), ())
    """The ids on each side that must get a score, whichever kinds the options choose."""
    judge: JudgeFunction | None = None


def prepare_matching(
    inputs: MatchInputs, settings: MatchSettings, preparation: Preparation
) -> tuple[Problem, Training, ModelJudge]:
    """Check all that can be checked at once, then read the problem. No model is loaded or asked."""
    if settings.matching.repair:
        repair_program()
    source, target, train = task_files(inputs.source, inputs.target, inputs.train)
    backgrounds = as_list(inputs.background)
    judge = _judge(inputs, settings)
    preparation.protect(source, target, *backgrounds)
    preparation.protect_mappings(train)
    preparation.protect(*prompt_files(inputs.prompt, judge.configs.values()))
    given = None if train is None else read_mapping_set(train)
    if given is None:
        preparation.check_carried(None)

    source = preparation.load(source, settings.reading, settings.branches.source_branch, kinds=None)
    target = preparation.load(target, settings.reading, settings.branches.target_branch, kinds=None)
    named = groups_named(source, inputs.named[0]) | groups_named(target, inputs.named[1])
    kinds = [kind for kind in KINDS if kind in named or kind in settings.entities.kinds]
    source, target = of_kinds(source, kinds), of_kinds(target, kinds)
    _warn_of_absent_kinds(source, target, kinds)
    bridges = [preparation.load(ontology) for ontology in backgrounds]
    training = Training()
    if given is not None:
        # Which rows come through shows only now that their entities can be looked up.
        training = Training.of(given, source, target, describe(train, "train"))
        preparation.check_carried(MappingSet(training.kept))
    problem = _problem(source, target, bridges, training)
    if not can_read(judge, problem):
        judge = ModelJudge(defaults.NO_MODEL, None, settings.asking)
    return problem, training, judge


def _judge(inputs: MatchInputs, settings: MatchSettings) -> ModelJudge:
    if inputs.judge is None:
        return ModelJudge(inputs.model, inputs.prompt, settings.asking)
    if inputs.model not in (defaults.MODEL, defaults.NO_MODEL) or inputs.prompt is not None:
        raise InputError("a judge takes the place of the model and its prompt; give one or the other")
    return CallableJudge(inputs.judge)


def _warn_of_absent_kinds(source: Ontology, target: Ontology, kinds: Sequence[str]) -> None:
    for ontology in (source, target):
        if not any(EntityKind(kind).group in kinds for kind in set(ontology.kinds.tolist())):
            _log.warning("%s: has no %s, so nothing can be matched", ontology.origin, " or ".join(kinds))


def as_list(background: Backgrounds) -> list[OntologyLike]:
    """Take one background ontology, and several, alike."""
    return list(background) if isinstance(background, list | tuple) else [background]


def read_problem(
    source: OntologyLike, target: OntologyLike, background: Backgrounds, train: MappingsLike | None
) -> Problem:
    """Load the ontologies, and find the known matches and rejections in them."""
    source, target = load(source, kinds=Kinds.kinds), load(target, kinds=Kinds.kinds)
    bridges = [load(ontology) for ontology in as_list(background)]
    if train is None:
        return _problem(source, target, bridges, Training())
    training = Training.of(read_mapping_set(train), source, target, describe(train, "train"))
    return _problem(source, target, bridges, training)


def _problem(source: Ontology, target: Ontology, bridges: list[Ontology], training: Training) -> Problem:
    shared = shared_entities(source, target)
    anchors = shared[~shared.among(training.rejected)]
    return Problem(source, target, bridges, training.known | anchors, training.rejected)


def shared_entities(source: Ontology, target: Ontology) -> Pairs:
    """Return the entities that have one IRI on both sides, and are deprecated on neither."""
    pairs = Pairs.listed((number, target.index[iri]) for number, iri in enumerate(source.iris) if iri in target.index)
    return pairs[~source.deprecated[pairs.source] & ~target.deprecated[pairs.target]]
