"""Read a matching problem's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

from alignprompt.mappings import MappingSet, MappingsLike, read_mapping_set
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.matching.repair import repair_program
from alignprompt.models import ModelLike
from alignprompt.ontology import Ontology, OntologyLike, load
from alignprompt.prompts.presets import PromptLike, prompt_files
from alignprompt.settings.matching import MatchSettings
from alignprompt.storage.datasets import task_files
from alignprompt.workflows.identifiers import describe
from alignprompt.workflows.model_judge import ModelJudge
from alignprompt.workflows.preparation import Preparation
from alignprompt.workflows.training import Training

Backgrounds = OntologyLike | Sequence[OntologyLike]


@dataclass(frozen=True, eq=False)
class MatchInputs:
    """What a command that matches was given, besides its options. With no target, the source is a task."""

    source: OntologyLike
    target: OntologyLike | None
    model: ModelLike
    prompt: PromptLike | None
    train: MappingsLike | None
    background: Backgrounds


def prepare_matching(
    inputs: MatchInputs, settings: MatchSettings, preparation: Preparation
) -> tuple[Problem, Training, ModelJudge]:
    """Check all that can be checked at once, then read the problem. No model is loaded or asked."""
    if settings.matching.repair:
        repair_program()
    source, target, train = task_files(inputs.source, inputs.target, inputs.train)
    backgrounds = as_list(inputs.background)
    judge = ModelJudge(inputs.model, inputs.prompt, settings.asking)
    preparation.protect(source, target, *backgrounds)
    preparation.protect_mappings(train)
    preparation.protect(*prompt_files(inputs.prompt, judge.configs.values()))
    given = None if train is None else read_mapping_set(train)
    if given is None:
        preparation.check_carried(None)

    source = preparation.load(source, settings.reading, settings.branches.source_branch)
    target = preparation.load(target, settings.reading, settings.branches.target_branch)
    bridges = [preparation.load(ontology) for ontology in backgrounds]
    training = Training()
    if given is not None:
        # Which rows come through shows only now that their classes can be looked up.
        training = Training.of(given, source, target, describe(train, "train"))
        preparation.check_carried(MappingSet(training.kept))
    return _problem(source, target, bridges, training), training, judge


def as_list(background: Backgrounds) -> list[OntologyLike]:
    """Take one background ontology, and several, alike."""
    return list(background) if isinstance(background, list | tuple) else [background]


def read_problem(
    source: OntologyLike, target: OntologyLike, background: Backgrounds, train: MappingsLike | None
) -> Problem:
    """Load the ontologies, and find the known matches and rejections in them."""
    source, target = load(source), load(target)
    bridges = [load(ontology) for ontology in as_list(background)]
    if train is None:
        return _problem(source, target, bridges, Training())
    training = Training.of(read_mapping_set(train), source, target, describe(train, "train"))
    return _problem(source, target, bridges, training)


def _problem(source: Ontology, target: Ontology, bridges: list[Ontology], training: Training) -> Problem:
    shared = shared_classes(source, target)
    anchors = shared[~shared.among(training.rejected)]
    return Problem(source, target, bridges, training.known | anchors, training.rejected)


def shared_classes(source: Ontology, target: Ontology) -> Pairs:
    """Return the classes that have one IRI on both sides, and are deprecated on neither."""
    pairs = Pairs.listed((number, target.index[iri]) for number, iri in enumerate(source.iris) if iri in target.index)
    return pairs[~source.deprecated[pairs.source] & ~target.deprecated[pairs.target]]
