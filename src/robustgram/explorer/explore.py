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

from ..analysis.study.choices import File
from ..corpus.sources import Source
from ..model.model import Model
from ..options import listing_options, whole_number
from ..options.keywords import TrainOptions
from ..runtime.blas import one_blas_thread
from ..runtime.progress import Progress
from .guard import HOST
from .sense_book import read_given_labels
from .server import Server, listen
from .texts import Texts
from .workbench import Workbench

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

    On the page you can check the documents, follow a word through periods or other groups, read its
    passages, name its senses, rank all words, score a concept, and search by meaning.

    If `corpus` is not a study, one is made with the `options` or the `model`, and is saved in the
    working folder. What you type on the page is saved in a folder beside the study. The same call
    finds both again, and reads the texts anew only if they have changed.

    Only this computer can reach the page. robustgram picks a free port unless you give a `port`. It
    prints the page's address, and opens that address in your browser unless `browser` is false.
    `labels` is a file that gives names to the sense clusters of some words, as for `senses`. Its
    names are copied, and the file is not changed.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> robustgram.explore(texts, browser=False)  # doctest: +ELLIPSIS
    http://127.0.0.1:...
    """
    whole_number(port, "--port", least=0, most=65535)
    given_labels = None if labels is None else read_given_labels(Path(labels))
    display = Progress(progress)
    # A question limits BLAS to one thread, and puts back the old limit when it ends. That limit is
    # shared by the whole process, and the server works on several questions at once, so it is set
    # here for them all.
    with listen(port) as listener, one_blas_thread():
        workbench = Workbench(Texts(corpus, model, options, display))
        if given_labels:
            workbench.senses.take_in_once(given_labels)
        workbench.texts.whole.start_preparing()

        token = secrets.token_urlsafe(24)
        port = listener.getsockname()[1]
        address = f"http://{HOST}:{port}/?token={token}"
        print(address, flush=True)
        display.say(
            "Open the address above in your browser. Do not share it, since it gives access "
            f"to your texts. Your work is saved as you go, in {workbench.texts.folder}. Press "
            "Ctrl-C here to stop robustgram."
        )
        with _opened_in_browser(address) if browser else nullcontext():
            _serve(Server(workbench, token, port), listener)
