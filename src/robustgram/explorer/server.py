"""Serve the page and its questions on the loopback address, to those who have the run's token.

The page posts a question to /ask/NAME, which starts a job. If the job is not done at once, the page
follows it at /jobs/NUMBER, and can cancel it there.
"""

import itertools
import json
import socket
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from ..reports.report import as_json, render_live_page
from ..runtime.errors import RobustgramError
from .asked import Asked
from .dispatch import answerer
from .guard import HOST, PROTECTIVE_HEADERS, reason_to_refuse
from .jobs import Job
from .workbench import Workbench

_PATIENCE = 0.3  # seconds that a request waits for its job, before it tells of the progress
_LARGEST_QUESTION = 100_000_000  # bytes, since a question may bring a file
_MOST_JOBS = 64  # that may run at one time


def listen(port: int) -> socket.socket:
    """Open the server's socket. The port 0 stands for any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise RobustgramError(
            f"The page cannot be served on port {port}: {reason}. Give another --port, or "
            "leave --port out to let robustgram pick a free one."
        ) from None
    # Turn off Nagle's algorithm, which makes the body of each reply wait 40 ms for its header to be
    # acknowledged. Connections inherit this option. asyncio would usually set it, but not for a
    # socket that `create_server` has made.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _json_response(content: dict[str, Any], status: int = 200) -> Response:
    return Response(as_json(content), status, media_type="application/json")


def _error_response(message: str, status: int) -> Response:
    """An error in the form of a job that has failed, which the page knows how to show."""
    return _json_response({"done": True, "error": message}, status)


class Server:
    def __init__(self, workbench: Workbench, token: str, port: int) -> None:
        self._workbench = workbench
        self._token = token
        self._port = port
        self._jobs: dict[int, Job] = {}
        self._job_numbers = itertools.count(1)
        routes = [
            Route("/", lambda _: HTMLResponse(render_live_page())),
            Route("/ask/{question}", self._ask, methods=["POST"]),
            Route("/jobs/{number:int}", self._follow, methods=["GET", "DELETE"]),
        ]
        guard = Middleware(BaseHTTPMiddleware, self._guard)
        self.app = Starlette(routes=routes, middleware=[guard])

    def cancel_jobs(self) -> None:
        for job in list(self._jobs.values()):
            job.cancelled = True
        self._workbench.texts.close()

    async def _guard(
        self, request: Request, respond: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        reason = reason_to_refuse(request, self._token, self._port)
        response = PlainTextResponse(reason, 403) if reason else await respond(request)
        response.headers.update(PROTECTIVE_HEADERS)
        return response

    async def _ask(self, request: Request) -> Response:
        """Check a question, start a job that answers it, and reply with that job's state."""
        answer = answerer(self._workbench, request.path_params["question"])
        if not answer:
            return _error_response("robustgram does not know this question. Reload the page.", 404)
        size = request.headers.get("content-length", "")
        if not size.isdecimal() or int(size) > _LARGEST_QUESTION:
            message = (
                "The question is too long, or does not state its length. A question may have up "
                f"to {_LARGEST_QUESTION:,} bytes."
            )
            return _error_response(message, 413)
        try:
            asked = Asked.from_json(json.loads(await request.body()))
        except (ValueError, RecursionError) as error:
            return _error_response(str(error.args[0]), 400)

        self._forget_abandoned_jobs()
        n_running = sum(not job.done.is_set() for job in list(self._jobs.values()))
        if n_running >= _MOST_JOBS:
            return _error_response(
                "robustgram is working on too many questions at once. Wait for some to finish, "
                "or cancel some, and then ask again.",
                429,
            )
        number = next(self._job_numbers)
        self._jobs[number] = Job(lambda job: answer(job, asked))
        return await run_in_threadpool(self._report_on, number)

    def _forget_abandoned_jobs(self) -> None:
        """Forget the oldest finished jobs whose outcome nobody fetched. Their pages were closed."""
        finished = [number for number, job in list(self._jobs.items()) if job.done.is_set()]
        for number in finished[:-_MOST_JOBS]:  # all but the newest
            self._jobs.pop(number, None)

    def _follow(self, request: Request) -> Response:
        """Report on a job for GET, and cancel the job for DELETE."""
        number = request.path_params["number"]
        job = self._jobs.get(number)
        if request.method == "DELETE" and job:
            job.cancelled = True
            return _json_response({})
        return self._report_on(number)

    def _report_on(self, number: int) -> Response:
        """A job's state, after a short wait. The job is forgotten once its outcome is sent."""
        job = self._jobs.get(number)
        if not job:
            return _error_response(
                "robustgram no longer has the answer to that question. Ask the question again.",
                404,
            )
        if job.done.wait(_PATIENCE):
            self._jobs.pop(number, None)
            return _json_response(job.state())
        return _json_response({**job.state(), "job": number})
