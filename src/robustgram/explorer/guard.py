"""Decide whether to answer a request. Any web site that the user has open can send one."""

import secrets

from starlette.requests import Request

HOST = "127.0.0.1"
_DEFAULT_HTTP_PORT = 80

# Every response has these, so that no cache, frame or other site gets hold of the user's texts.
PROTECTIVE_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def reason_to_refuse(request: Request, token: str, port: int) -> str | None:
    """Why a request must be refused, or None. `token` is the secret in the printed address."""
    # A site can make its own name point to this machine, so no other name is accepted.
    if request.headers.get("host") not in _accepted_hosts(port):
        return (
            f"This server answers only as {HOST}:{port}. Open the address that `robustgram "
            "explore` printed."
        )
    if _is_from_another_site(request):
        return "This server does not answer other sites. Paste its address into the address bar."
    if not secrets.compare_digest(_token_of(request).encode(), token.encode()):
        return (
            "The secret token at the end of the address is missing or wrong. Open the whole "
            "address that `robustgram explore` printed."
        )
    return None


def _accepted_hosts(port: int) -> list[str]:
    """The values of the header Host with which a browser asks for this server."""
    hosts = [f"{HOST}:{port}", f"localhost:{port}"]
    if port == _DEFAULT_HTTP_PORT:  # a browser leaves this port out of the header
        hosts += [HOST, "localhost"]
    return hosts


def _is_from_another_site(request: Request) -> bool:
    """Whether the headers that a browser adds, which no site can forge, name another site."""
    headers = request.headers
    own_origin = f"http://{headers.get('host')}"
    if headers.get("origin", own_origin) != own_origin:
        return True
    # "none" means that the user typed the address, or that the request is not from a browser.
    if headers.get("sec-fetch-site", "none") in ("none", "same-origin"):
        return False
    # `explore` starts the browser on a local file that redirects to the page, and a browser reports
    # that file as another site. So another site may open the page in a window, and do nothing else.
    asks_for_page = request.method == "GET" and request.url.path == "/"
    is_navigation = headers.get("sec-fetch-mode") == "navigate"
    fills_window = headers.get("sec-fetch-dest") == "document"
    return not (asks_for_page and is_navigation and fills_window)


def _token_of(request: Request) -> str:
    """The page's scripts send the token in a header. The page itself has it in its address."""
    from_header = request.headers.get("authorization", "").removeprefix("Bearer ")
    return from_header or request.query_params.get("token", "")
