"""Open a study, or texts, in the browser."""

import secrets
import socket
import tempfile
import threading
import time
import warnings
import webbrowser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Unpack

from threadpoolctl import threadpool_limits

from ..analysis.senses.named import Finder
from ..analysis.study import saving
from ..analysis.study.opening import Embedding, File, open_study
from ..corpus.encoded import Wanted
from ..corpus.sources import Source, paths_of
from ..model.model import Model
from ..options import listing_options, named_files, whole_number
from ..options.keywords import TrainOptions
from ..runtime.errors import RobustgramWarning
from ..runtime.progress import Progress
from .asked import Commands
from .jobs import keep_notice
from .server import HOST, Server, listening
from .session import Session

_REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>Opening robustgram</title>
<p><a href="{address}">Open robustgram</a></p>
"""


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


@contextmanager
def _opened_in_browser(address: str) -> Iterator[None]:
    """Open a private file that leads to the address, since other users can see a command line."""
    with tempfile.TemporaryDirectory(prefix="robustgram-") as folder:
        page = Path(folder, "open.html")
        page.write_text(_REDIRECT.format(address=address), "utf-8")
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield


def _serve(server: Server, door: socket.socket) -> None:
    """Answer until Ctrl-C. It takes a thread, since a notebook's own has an event loop running."""
    import uvicorn

    quietly: dict[str, Any] = {"log_config": None, "access_log": False, "lifespan": "off"}
    config = uvicorn.Config(server.app, ws="none", proxy_headers=False, **quietly)
    web_server = uvicorn.Server(config)
    with ThreadPoolExecutor(1) as thread:
        serving = thread.submit(web_server.run, [door])
        try:
            while not serving.done():
                time.sleep(0.1)  # which Ctrl-C ends on every system
            serving.result()
        finally:
            web_server.should_exit = True
            for job in list(server.jobs.values()):
                job.cancelled = True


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
    whole_number(port, "--port", least=0, most=65535)
    finder, notices, token = Finder(labels), list[str](), secrets.token_urlsafe(24)
    # Jobs would undo one another's limits on BLAS, so one holds throughout.
    with listening(port) as door, _noting(notices), threadpool_limits(1):
        wanted = Wanted(every_column=True, text=True)
        study = open_study(
            [corpus],
            wanted,
            Embedding(model),
            options,
            Progress(progress),
            known_sources=saving.sources_of(corpus, named_files(options)),
            private=True,
            passed_on=True,
        )
        commands = Commands(paths_of(corpus), {**options, "model": model})
        port = door.getsockname()[1]
        server = Server(Session(study, finder, commands, notices), token, port)
        address = f"http://{HOST}:{port}/?token={token}"
        print(address, flush=True)
        Progress(progress).say("Open that address, and keep it to yourself. Ctrl-C ends this.")
        with _opened_in_browser(address) if browser else nullcontext():
            _serve(server, door)
