"""Models that other packages add, through entry points."""

from importlib.metadata import EntryPoint, entry_points

from alignprompt.errors import AlignPromptError, ModelError
from alignprompt.models.cost import Budget
from alignprompt.models.protocol import Model, missing_members
from alignprompt.settings.models import ModelOptions

GROUP = "alignprompt.models"


def plugin_prefixes() -> set[str]:
    """Return the prefixes that installed packages offer. None of their code is run."""
    return {entry.name.lower() for entry in entry_points(group=GROUP)}


def open_plugin_model(prefix: str, identifier: str, options: ModelOptions, budget: Budget) -> Model:
    """Import the factory of one of `plugin_prefixes`, and return the model that it makes."""
    entry = _only_entry(prefix)
    plugin = f"the plugin for '{prefix}:' ({_origin(entry)})"
    # Another package's code can raise anything.
    try:
        factory = entry.load()
    except Exception as error:
        raise ModelError(f"{plugin} cannot be loaded: {type(error).__name__}: {error}") from error
    try:
        model = factory(identifier, options, budget)
    except AlignPromptError:
        raise
    except Exception as error:
        raise ModelError(f"{plugin} could not make '{identifier}': {type(error).__name__}: {error}") from error
    if missing := missing_members(model):
        raise ModelError(f"{plugin} returned no model: its {type(model).__name__} lacks {', '.join(missing)}")
    return model


def _only_entry(prefix: str) -> EntryPoint:
    """Of two packages, neither may win by its place on the path."""
    entries = [entry for entry in entry_points(group=GROUP) if entry.name.lower() == prefix]
    if len(entries) > 1:
        rivals = "; ".join(sorted(map(_origin, entries)))
        raise ModelError(f"more than one plugin offers '{prefix}:' ({rivals}); uninstall all but one")
    return entries[0]


def _origin(entry: EntryPoint) -> str:
    return f"{entry.value}, from {entry.dist.name}" if entry.dist else entry.value
