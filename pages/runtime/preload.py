"""Adds our files to Streamlit's page, so that they load alongside its own and run before them."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.runtime.assets import FOLDER, STATIC

_STREAMLITS_SCRIPT = b'<script type="module" crossorigin src="./static/'
_OUR_SCRIPT = f'<script type="module" src="{FOLDER}/main.js"></script>'.encode()
_HINTS = {"plotly.min.js": "rel=preload; as=script", "all.css": "rel=preload; as=style"}
_HINTS |= {path.name: "rel=modulepreload" for path in sorted(STATIC.glob("*.js"))}
_LINKS = ", ".join(f"<{FOLDER}/{name}>; {hint}" for name, hint in _HINTS.items())
# With these headers, the page could come compressed or not at all.
_DROPPED = (b"accept-encoding", b"if-none-match", b"if-modified-since")


class _Preloader:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("Accept", ""):
            await self.app(scope, receive, send)
            return

        is_page = False

        async def amended(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("Content-Type", "").startswith("text/html"):
                    headers["Link"] = _LINKS
                    headers["Referrer-Policy"] = "strict-origin"  # A link can hold a secret.
                    del headers["Content-Length"]
                    is_page = True
            elif is_page and "body" in message:
                message["body"] = message["body"].replace(
                    _STREAMLITS_SCRIPT, _OUR_SCRIPT + _STREAMLITS_SCRIPT, 1
                )
            await send(message)

        plain = [header for header in scope["headers"] if header[0] not in _DROPPED]
        await self.app({**scope, "headers": plain}, receive, amended)


MIDDLEWARE = Middleware(_Preloader)
