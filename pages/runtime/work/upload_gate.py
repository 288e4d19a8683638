"""Refuses an upload for which there is no memory, before Streamlit takes it in."""

import asyncio
import re
from contextlib import ExitStack, suppress
from time import monotonic

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mlcore.limits import MAX_SCENE_BYTES
from pages.runtime import session
from pages.runtime.faults import BUSY, ServerError
from pages.runtime.work.memory import BUDGET
from pages.runtime.work.shared_tables import BYTES_TO_READ

PATIENCE = 2.0  # Seconds to wait for other uploads to be read, which may free some.
_UPLOAD = re.compile(r".*/_stcore/upload_file/([^/]+)/[^/]+")


class _Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = scope.get("method") == "PUT" and _UPLOAD.fullmatch(scope["path"])
        visits = list(session.visits.items()) if found else []
        sender = next((pair for pair in visits if found and pair[0].id == found[1]), None)
        if sender is None:  # If it is an upload, Streamlit refuses it.
            await self.app(scope, receive, send)
            return
        length = Headers(scope=scope).get("content-length", "")
        size = min(int(length), MAX_SCENE_BYTES) if length.isdecimal() else MAX_SCENE_BYTES
        with ExitStack() as held:
            if await _admitted(size, held):
                await self.app(scope, receive, send)
                return
        sender[1].toast = BUSY
        sender[0].rerun_if_idle()
        with suppress(ClientDisconnect):
            async for _ in Request(scope, receive).stream():  # A browser listens only afterwards.
                pass
            await PlainTextResponse(BUSY, 503)(scope, receive, send)


async def _admitted(size: int, held: ExitStack) -> bool:
    """The file's own bytes are set aside, if there is then still room to read it."""
    deadline = monotonic() + PATIENCE
    while monotonic() < deadline:
        with suppress(ServerError):
            reservation = BUDGET.reserved(size, spare=BYTES_TO_READ * size)
            await asyncio.to_thread(held.enter_context, reservation)
            return True
        await asyncio.sleep(0.25)
    return False


MIDDLEWARE = Middleware(_Gate)
