"""Offer `align` to OAEI's harness, over HTTP."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Self

import pandas as pd
from werkzeug.exceptions import BadRequest, ServiceUnavailable

from alignprompt import defaults
from alignprompt.errors import InputError
from alignprompt.mappings import MappingSet, format_of
from alignprompt.mappings.alignment import read_alignment
from alignprompt.matching.repair import repair_program
from alignprompt.models import ModelLike
from alignprompt.models.cost import CapReachedError
from alignprompt.ontology import Ontology, load
from alignprompt.ontology.documents import Detached
from alignprompt.prompts.presets import PromptLike
from alignprompt.settings.checking import converted
from alignprompt.settings.matching import MatchSettings
from alignprompt.settings.serving import ServeSettings
from alignprompt.web.melt import INPUT_ALIGNMENT, SOURCE, TARGET, MatchRequest, add_match_route
from alignprompt.web.server import Server
from alignprompt.web.uploads import MEGABYTE
from alignprompt.workflows.align import align
from alignprompt.workflows.model_judge import ModelJudge
from alignprompt.workflows.problems import Backgrounds, as_list

# A file's name is the base of its relative IRIs. One that starts at the root shows no folder of this machine.
_SOURCE_NAME, _TARGET_NAME = f"/{SOURCE}", f"/{TARGET}"
# An error starts with the name of what is at fault. These are the request's own, and the fields that they stand for.
_FIELD_BY_NAME = {
    _SOURCE_NAME: SOURCE,
    _TARGET_NAME: TARGET,
    "train": INPUT_ALIGNMENT,
    INPUT_ALIGNMENT: INPUT_ALIGNMENT,
}
# A client whose upload is cut off may never see why. So one that is not far over the limit is taken in, and then told.
_CUT_OFF_FACTOR = 2

_log = logging.getLogger(__name__)


def serve(
    *,
    model: ModelLike = defaults.MODEL,
    prompt: PromptLike | None = None,
    background: Backgrounds = (),
    wait: bool = True,
    **options: object,
) -> Server:
    """Answer MELT's `POST /match` until Ctrl-C. Without `wait`, return the running server at once.

    `options` are `host`, `port`, `max_upload`, and those of `align`. They hold for all requests, and `budget` caps
    what all of them spend together.

    >>> with serve(model="none", port=0, wait=False) as server:
    ...     server.url.startswith("http://127.0.0.1:")
    True
    """
    settings = ServeSettings.from_keywords(options)
    wait = converted("wait", wait, bool)
    aligner = _Aligner.of(model, prompt, background, settings.match)
    limit = settings.server.max_upload
    server = Server(
        partial(add_match_route, match=aligner.answer, max_megabytes=limit),
        settings.server.host,
        settings.server.port,
        max_request_bytes=_CUT_OFF_FACTOR * limit * MEGABYTE,
        has_pages=False,
    )
    if not server.on_loopback:
        _log.warning("There is no password: whoever reaches port %d can run matches, and spend the budget", server.port)
    _log.info("Listening on %s/match", server.url)
    if wait:
        server.wait()
    return server


@dataclass(frozen=True, eq=False)
class _Aligner:
    """What all requests share. One model object means one load of its weights, and one spending cap."""

    model: ModelLike
    prompt: PromptLike | None
    background: list[Ontology]
    settings: MatchSettings

    @classmethod
    def of(cls, model: ModelLike, prompt: PromptLike | None, background: Backgrounds, settings: MatchSettings) -> Self:
        """Refuse now what would fail every request."""
        if settings.matching.repair:
            repair_program()
        if asker := ModelJudge(model, prompt, settings.asking).asker:
            model = asker.model
            if asker.abilities.billing:
                asker.abilities.billing.require_key()
        return cls(model, prompt, [load(ontology) for ontology in as_list(background)], settings)

    def answer(self, request: MatchRequest) -> str:
        """Return Alignment RDF. An error's words reach the client only if they are about its own files."""
        try:
            mappings = self._mappings(request)
        except CapReachedError as error:
            _log.warning("%s", error)
            raise ServiceUnavailable("the server has reached its spending cap; restart it to spend more") from error
        except InputError as error:
            for name, field in _FIELD_BY_NAME.items():
                if str(error).startswith((f"{name}:", f"{name} ", f"{name},")):
                    raise BadRequest(field + str(error).removeprefix(name)) from error
            raise
        alignment_format = format_of("alignment.rdf")
        held = alignment_format.held(MappingSet.of_table(mappings))
        _log.info("Answered with %d mappings", len(held.rows))
        return alignment_format.text_of(held)

    def _mappings(self, request: MatchRequest) -> pd.DataFrame:
        given = request.input_alignment.strip()
        return align(
            Detached(_SOURCE_NAME, request.source),
            Detached(_TARGET_NAME, request.target),
            model=self.model,
            prompt=self.prompt,
            train=read_alignment(request.input_alignment, INPUT_ALIGNMENT).as_table() if given else None,
            background=self.background,
            **self.settings.keywords(),
        ).mappings
