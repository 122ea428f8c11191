"""Align ontologies by prompting language models, ablate the prompts, and guard hard cases in CI."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from alignprompt.errors import AlignPromptError as AlignPromptError
    from alignprompt.mappings import read_mappings as read_mappings
    from alignprompt.mappings import write_mappings as write_mappings
    from alignprompt.mappings.objects import to_deeponto as to_deeponto
    from alignprompt.mappings.objects import to_rdflib as to_rdflib
    from alignprompt.ontology import Ontology as Ontology
    from alignprompt.ontology import load as load
    from alignprompt.prompts import PromptConfig as PromptConfig
    from alignprompt.prompts import parse_reply as parse_reply
    from alignprompt.similarity.engine import Similarity as Similarity
    from alignprompt.storage.datasets import fetch as fetch
    from alignprompt.workflows.ablate import ablate as ablate
    from alignprompt.workflows.align import align as align
    from alignprompt.workflows.check import check as check
    from alignprompt.workflows.convert import convert as convert
    from alignprompt.workflows.evaluate import evaluate as evaluate
    from alignprompt.workflows.prompt import prompt as prompt
    from alignprompt.workflows.rank import rank as rank
    from alignprompt.workflows.serve import serve as serve
    from alignprompt.workflows.studies.browse import browse as browse
    from alignprompt.workflows.studies.compare import compare as compare
    from alignprompt.workflows.studies.neighbours import Neighbours as Neighbours
    from alignprompt.workflows.studies.neighbours import build_neighbours as build_neighbours
    from alignprompt.workflows.studies.plot import plot as plot
    from alignprompt.workflows.studies.predict import predict as predict
    from alignprompt.workflows.studies.separate import separate as separate
    from alignprompt.workflows.tune import tune as tune

# Each name is imported at its first use, which keeps `--help` quick.
_HOMES = {
    "AlignPromptError": "errors",
    "Ontology": "ontology",
    "PromptConfig": "prompts",
    "Similarity": "similarity.engine",
    "Neighbours": "workflows.studies.neighbours",
    "build_neighbours": "workflows.studies.neighbours",
    "fetch": "storage.datasets",
    "to_deeponto": "mappings.objects",
    "to_rdflib": "mappings.objects",
    "load": "ontology",
    "parse_reply": "prompts",
    "read_mappings": "mappings",
    "serve": "workflows.serve",
    "tune": "workflows.tune",
    "write_mappings": "mappings",
    **{name: f"workflows.{name}" for name in ("ablate", "align", "check", "convert", "evaluate", "prompt", "rank")},
    **{name: f"workflows.studies.{name}" for name in ("browse", "compare", "plot", "predict", "separate")},
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
