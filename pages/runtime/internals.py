"""Every call into a part of Streamlit that is not public. Ruff refuses them anywhere else."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from streamlit import net_util, runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile
from streamlit.web import cli


def run_server(app: Path, flags: list[str], when_up: Callable[[], None]) -> None:
    """Do `streamlit run` in this process, and call `when_up` once the port is settled."""
    # Streamlit asks an outside host for our address when another site's page tries to connect.
    # No setting turns that off, and our own pages pass its origin check without it.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    threading.Thread(target=_call_when_up, args=[when_up], daemon=True).start()
    cli.main(["run", str(app), *flags], prog_name="streamlit")


def _call_when_up(when_up: Callable[[], None]) -> None:
    while not runtime.exists():
        time.sleep(0.05)
    when_up()


class Session:
    """The session that this rerun belongs to, for use after the rerun has ended."""

    def __init__(self) -> None:
        context: Any = get_script_run_ctx()
        self.id, self._state = context.session_id, context.session_state

    def is_connected(self) -> bool:
        return runtime.exists() and runtime.get_instance().is_active_session(self.id)

    def is_running(self) -> bool:
        app = self._app_session()
        return app is not None and app._scriptrunner is not None

    def rerun_if_idle(self) -> None:
        """As Streamlit does when a script's file changes. Call it from a `start_task` only."""
        if (app := self._app_session()) and app._scriptrunner is None:
            app.request_rerun(app._client_state)

    def _app_session(self) -> Any:
        info = runtime.get_instance()._session_mgr.get_active_session_info(self.id)
        return info and info.session

    def close(self) -> None:
        """This empties its state too, since Streamlit holds on to the last session it served."""
        runtime.get_instance().close_session(self.id)
        for key in list(self._state.filtered_state):
            del self._state[key]


def read_state(key: str, default: Any) -> Any:
    """`st.session_state.get`, but without its check for newer input, which would end the rerun."""
    context: Any = get_script_run_ctx()
    with context.session_state._lock:
        state = context.session_state._state
        return state[key] if key in state else default  # noqa: SIM401 (It has no `get`.)


def start_task(task: Coroutine[None, None, None]) -> None:
    """Run it on the server's event loop, from any thread."""
    asyncio.run_coroutine_threadsafe(task, runtime.get_instance()._get_async_objs().eventloop)


def free_upload(file: UploadedFile) -> None:
    """Streamlit would keep it until the session ends. `st.chat_input` frees its own this way."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
