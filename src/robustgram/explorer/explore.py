"""Open a study, or texts, in the browser."""

import secrets
import socket
import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Unpack

from threadpoolctl import threadpool_limits

from ..analysis.saving import fingerprint_sources
from ..analysis.senses.finder import QueryFinder
from ..analysis.study.choices import File, VectorArguments
from ..analysis.study.opening import StudyRequest, open_study
from ..analysis.views.commands import CommandWriter
from ..corpus.encoded import Extras
from ..corpus.sources import Source, paths_of
from ..model.model import Model
from ..options import listing_options, named_files, whole_number
from ..options.keywords import TrainOptions
from ..runtime.errors import logging_warnings
from ..runtime.progress import Progress
from .guard import HOST
from .server import Server, listen
from .session import Session

_REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>Opening robustgram</title>
<p><a href="{address}">Open robustgram</a></p>
"""


@contextmanager
def _opened_in_browser(address: str) -> Iterator[None]:
    """Open the browser on a private file that redirects it to the address.

    The address has the secret token. If the browser were started with the address itself, other
    users of the machine could read the token in the list of processes.
    """
    with tempfile.TemporaryDirectory(prefix="robustgram-") as folder:
        page = Path(folder, "open.html")
        page.write_text(_REDIRECT.format(address=address), "utf-8")
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield


def _serve(server: Server, listener: socket.socket) -> None:
    """Answer until Ctrl-C.

    The server runs on a new thread, as a notebook's main thread has an event loop already.
    """
    import uvicorn

    config = uvicorn.Config(
        server.app,
        ws="none",
        proxy_headers=False,
        log_config=None,
        access_log=False,
        lifespan="off",
    )
    web_server = uvicorn.Server(config)
    with ThreadPoolExecutor(1) as thread:
        serving = thread.submit(web_server.run, [listener])
        try:
            while not serving.done():
                time.sleep(0.1)  # Ctrl-C ends a sleep on every system, but not every wait
            serving.result()
        finally:
            web_server.should_exit = True
            server.cancel_jobs()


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
    """Explore a study or texts on a page in your browser, until you press Ctrl-C.

    On the page you can look up a word, follow it through periods or other groups, read its
    passages, and rank all words by how much their use differs. If `corpus` is not a study and you
    give no `model`, a model is first trained with the `options`.

    Only this computer can reach the page. robustgram picks a free port unless you give a `port`. It
    prints the page's address, and opens that address in your browser unless `browser` is false.
    `labels` is a file that gives names to the sense clusters of some words, as for `senses`.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> robustgram.explore(texts, browser=False)  # doctest: +ELLIPSIS
    http://127.0.0.1:...
    """
    whole_number(port, "--port", least=0, most=65535)
    finder = QueryFinder(labels)
    display = Progress(progress)
    # A question limits BLAS to one thread, and puts back the old limit when it ends. That limit is
    # shared by the whole process, and the server works on several questions at once, so it is set
    # here for them all.
    with listen(port) as listener, threadpool_limits(1):
        with logging_warnings() as reading_warnings:
            request = StudyRequest(
                options,
                display,
                Extras(every_column=True, text=True),
                VectorArguments(model),
                # These are taken before reading, so that a saved study can notice later changes.
                known_sources=fingerprint_sources(corpus, named_files(options)),
                private_copy=True,  # so the study's file may be replaced while the server runs
                # The user may save the study or a page, so what --where excludes must leave no
                # trace.
                is_passed_on=True,
            )
            study = open_study([corpus], request)
        commands = CommandWriter(paths_of(corpus), {**options, "model": model})
        session = Session(study, finder, commands, reading_warnings)

        token = secrets.token_urlsafe(24)
        port = listener.getsockname()[1]
        address = f"http://{HOST}:{port}/?token={token}"
        print(address, flush=True)
        display.say(
            "Open the address above in your browser. Do not share it, since it gives access "
            "to your texts. Press Ctrl-C here to stop robustgram."
        )
        with _opened_in_browser(address) if browser else nullcontext():
            _serve(Server(session, token, port), listener)
