"""Serve the page and its questions on the loopback address, to those who have the run's token."""

import json
import secrets
import socket
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from ..reports.report import as_json, live_page
from ..runtime.errors import RobustgramError
from .asked import Asked
from .jobs import Job
from .session import Session

HOST = "127.0.0.1"
_PATIENCE = 0.3  # seconds that a request waits for its job, before it tells of the progress
_LARGEST, _MOST_JOBS = 1 << 20, 32  # bytes of a question, and jobs at one time
_NAVIGATION = "navigate", "document"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def listening(port: int) -> socket.socket:
    """With 0, on any port that is free."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise RobustgramError(
            f"Cannot listen on port {port}: {(error.strerror or '').partition(' (')[0]}. Give "
            "another --port, or leave it out."
        ) from None


def _refusal(request: Request, token: str, port: int) -> str:
    """Why a request is refused, or nothing. Another name may be a site's that points here."""
    hosts, headers = (f"{HOST}:{port}", f"localhost:{port}"), request.headers
    if (host := headers.get("host")) not in hosts:
        return f"This server answers only as {hosts[0]}."
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    # The file that opens the browser is another site. It may only lead to the page, with the token.
    if request.method == "GET" and request.url.path == "/":
        foreign &= (headers.get("sec-fetch-mode"), headers.get("sec-fetch-dest")) != _NAVIGATION
    if foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "This server does not answer other sites. Paste its address into the address bar."
    given = headers.get("authorization", "").removeprefix("Bearer ")
    if not secrets.compare_digest(
        (given or request.query_params.get("token", "")).encode(), token.encode()
    ):
        return "The token is missing or wrong. Open the whole address that `explore` printed."
    return ""


def _reply(content: dict[str, Any], status: int = 200) -> Response:
    return Response(as_json(content), status, media_type="application/json")


class Server:
    def __init__(self, session: Session, token: str, port: int) -> None:
        self._session, self._token, self._port = session, token, port
        self.jobs, self._numbers = dict[int, Job](), count(1)
        routes = [
            Route("/", lambda _: HTMLResponse(live_page())),
            Route("/ask/{question}", self._ask, methods=["POST"]),
            Route("/jobs/{number:int}", self._follow, methods=["GET", "DELETE"]),
        ]
        self.app = Starlette(
            routes=routes, middleware=[Middleware(BaseHTTPMiddleware, self._guard)]
        )

    async def _guard(
        self, request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        why = _refusal(request, self._token, self._port)
        response = PlainTextResponse(why, 403) if why else await answer(request)
        response.headers.update(_HEADERS)
        return response

    def _state(self, number: int) -> Response:
        """A job that is done is forgotten once that has been told."""
        if not (job := self.jobs.get(number)):
            return _reply({"done": True, "error": "That work is no longer known. Ask again."}, 404)
        if job.done.wait(_PATIENCE):
            self.jobs.pop(number, None)
            return _reply(job.state())
        return _reply({**job.state(), "job": number})

    async def _ask(self, request: Request) -> Response:
        def refused(message: str, status: int) -> Response:
            return _reply({"done": True, "error": message}, status)

        if not (question := self._session.question(request.path_params["question"])):
            return refused("There is no such question.", 404)
        size = request.headers.get("content-length", "")
        if not size.isdecimal() or int(size) > _LARGEST:
            return refused(f"A question has up to {_LARGEST:,} bytes, and says how many.", 413)
        try:
            asked = Asked.of(json.loads(await request.body()))
        except (ValueError, RecursionError) as error:
            return refused(str(error.args[0]), 400)
        finished = [number for number, job in list(self.jobs.items()) if job.done.is_set()]
        for number in finished[:-_MOST_JOBS]:  # their pages were closed
            self.jobs.pop(number, None)
        if len(self.jobs) - len(finished) >= _MOST_JOBS:
            return refused("Too much is being worked on. Wait, or cancel some.", 429)
        self.jobs[number := next(self._numbers)] = Job(lambda job: question(job, asked))
        return await run_in_threadpool(self._state, number)

    def _follow(self, request: Request) -> Response:
        number = request.path_params["number"]
        if request.method == "DELETE" and (job := self.jobs.get(number)):
            job.cancelled = True
            return _reply({})
        return self._state(number)
