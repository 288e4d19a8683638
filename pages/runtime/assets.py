"""Serves plotly.js and our own scripts and styles: gzipped once, and cached for good."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pages.runtime.slim_plotly import slimmed

STATIC = Path(__file__).parents[1] / "static"
_PLOTLY = distribution("plotly")
_PLOTLY_JS = "plotly.min.js"
_SHEETS = sorted(STATIC.glob("*.css"), key=lambda path: (path.name != "style.css", path.name))
_OURS = {path.name: path.read_bytes() for path in sorted(STATIC.iterdir()) if path not in _SHEETS}
_OURS["style.css"] = b"".join(map(Path.read_bytes, _SHEETS))  # All as one, the general one first.
_FILES = [*_OURS, _PLOTLY_JS]
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_VERSION = hashlib.sha256(b"".join([_PLOTLY.version.encode(), *_OURS.values()]))

# Relative to the page, so that it survives any path prefix.
FOLDER = f"playground-assets/{_VERSION.hexdigest()[:12]}"
MODULES = [name for name in _OURS if name.endswith(".js")]


@cache
def _gzipped(name: str) -> bytes:
    plotly = Path(str(_PLOTLY.locate_file(f"plotly/package_data/{_PLOTLY_JS}")))
    return gzip.compress(_OURS[name] if name in _OURS else slimmed(plotly.read_bytes()), 6, mtime=0)


def prepare() -> None:
    """Compress everything before the first visitor asks."""
    for name in _FILES:
        _gzipped(name)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _FILES:
        return Response(status_code=404)
    current = request.url.path.endswith(f"{FOLDER}/{name}")
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if current else "no-store",
        "Vary": "Accept-Encoding",
    }
    media_type = _TYPES[Path(name).suffix]
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(_gzipped(name), 200, headers | {"Content-Encoding": "gzip"}, media_type)
    return Response(gzip.decompress(_gzipped(name)), 200, headers, media_type)


ROUTES = [Route("/{prefix:path}playground-assets/{version}/{name}", _serve)]
