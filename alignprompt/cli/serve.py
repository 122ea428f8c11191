"""`alignprompt serve`."""

import alignprompt
from alignprompt import defaults
from alignprompt.cli.options import Background, Model, Prompt
from alignprompt.settings.serving import ServeSettings


def serve(
    model: Model = defaults.MODEL, prompt: Prompt = None, background: Background = None, *, settings: ServeSettings
) -> None:
    """Align ontologies for MELT, OAEI's harness, over HTTP.

    The options hold for all requests, and --budget caps what all of them spend together. Ctrl-C stops the server.
    """
    alignprompt.serve(model=model, prompt=prompt, background=background or (), **settings.keywords())
