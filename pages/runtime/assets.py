"""Serves plotly.js and our scripts, styles and pictures, gzipped and cached by version."""

import hashlib
from pathlib import Path

from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from pages.runtime import slim_plotly

STATIC = Path(__file__).parents[1] / "static"
_SHEETS = sorted(STATIC.glob("*.css"), key=lambda path: (path.name != "style.css", path.name))
_GENERATED = {
    "plotly.min.js": (slim_plotly.script(), "text/javascript"),
    "all.css": (b"".join(map(Path.read_bytes, _SHEETS)), "text/css"),  # The general one first.
}
_CONTENTS = [_GENERATED["plotly.min.js"][0], *map(Path.read_bytes, sorted(STATIC.rglob("*.*")))]
_VERSION = hashlib.sha256(b"".join(_CONTENTS)).hexdigest()[:12]
_CACHE_FOREVER = "public, max-age=31536000, immutable"

FOLDER = f"playground-assets/{_VERSION}"  # Relative to the page, so that it suits any path prefix.


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        if path in _GENERATED:
            content, media_type = _GENERATED[path]
            response = Response(content, media_type=media_type)
        else:
            response = await super().get_response(path, scope)
        # During an upgrade, a page may ask this server for another version's files.
        current = scope["path_params"]["version"] == _VERSION
        response.headers["Cache-Control"] = _CACHE_FOREVER if current else "no-store"
        return response


ROUTES = [
    Mount(
        "/{prefix:path}playground-assets/{version}",
        GZipMiddleware(_Files(directory=STATIC), compresslevel=5),
    )
]
