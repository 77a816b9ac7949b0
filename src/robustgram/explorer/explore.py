"""Open a study, or texts, in the browser."""

import secrets
import threading
import warnings
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Unpack

from threadpoolctl import threadpool_limits

from ..analysis.senses.named import Finder
from ..analysis.study import saving
from ..analysis.study.opening import Embedding, File, open_study
from ..corpus.encoded import Wanted
from ..corpus.sources import Source, paths_of
from ..model.model import Model
from ..options import listing_options, whole_number
from ..options.keywords import TrainOptions
from ..runtime.errors import RobustgramWarning
from ..runtime.progress import Progress
from .asked import Commands
from .jobs import keep_notice
from .server import HOST, Server, listening
from .session import Session


@contextmanager
def _noting(notices: list[str]) -> Iterator[None]:
    """A job's warnings go to its page. Any other is shown as usual, and listed."""
    with warnings.catch_warnings():
        show = warnings.showwarning

        def note(message: Any, category: type[Warning], *place: Any, **more: Any) -> None:
            if category is not RobustgramWarning or not keep_notice(message):
                notices.extend([str(message)] if category is RobustgramWarning else [])
                show(message, category, *place, **more)

        warnings.simplefilter("always", RobustgramWarning)
        warnings.showwarning = note
        yield


@listing_options()
def explore(
    corpus: Source,
    *,
    port: int = 0,
    browser: bool = True,
    model: Model | File | None = None,
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> None:
    """Open a study or texts in the `browser`, and answer its questions until Ctrl-C.

    It listens on this machine only, at a free `port` unless one is given, and prints the address.
    `labels` are kinds of use, as `senses` reads them.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> robustgram.explore(texts, browser=False)  # doctest: +ELLIPSIS
    http://127.0.0.1:...
    """
    import uvicorn

    whole_number(port, "--port", least=0, most=65535)
    finder, notices, token = Finder(labels), list[str](), secrets.token_urlsafe(24)
    # Jobs would undo one another's limits on BLAS, so one holds throughout.
    with listening(port) as door, _noting(notices), threadpool_limits(1):
        wanted = Wanted(every_column=True, text=True)
        study = open_study([corpus], wanted, Embedding(model), options, Progress(progress))
        if not study.sources().checksums:
            sources = saving.sources_of(corpus, study.options)
            study = replace(study, sources=lambda: sources)
        commands = Commands(paths_of(corpus), {**options, "model": model})
        port = door.getsockname()[1]
        server = Server(Session(study, finder, commands, notices), token, port)
        address = f"http://{HOST}:{port}/?token={token}"
        print(address, flush=True)
        Progress(progress).say("Open that address, and keep it to yourself. Ctrl-C ends this.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        quietly: dict[str, Any] = {"log_config": None, "access_log": False, "lifespan": "off"}
        config = uvicorn.Config(server.app, ws="none", proxy_headers=False, **quietly)
        try:
            uvicorn.Server(config).run([door])
        finally:
            for job in list(server.jobs.values()):
                job.cancelled = True
