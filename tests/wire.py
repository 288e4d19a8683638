"""A visitor without a browser: speaks Streamlit's protocol over a real websocket.

It is fast enough for thousands of actions, or a hundred visitors at once.
"""

import asyncio
import json
import re
import uuid
from html import unescape

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Wire:
    def __init__(self, server):
        self.url = server.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.http, self.session = server.url, ""
        self.page, self.link = "", ""
        self.elements = []  # (kind, proto), as the last rerun drew them
        self.states = {}
        self.actions = 0
        self.received = 0  # bytes
        self._drawn = []  # by the rerun that is under way
        self._page_hash = ""

    async def __aenter__(self):
        self.socket = await connect(self.url, max_size=None, ping_interval=None, proxy=None)
        return self

    async def __aexit__(self, *_):
        await self.socket.close()

    async def go(self, page, link=""):
        self.page, self.link, self._page_hash = page, link, ""
        return await self.run()

    async def set_out(self, page, link=""):
        """Ask for a page, and do not wait for it."""
        self.page, self.link, self._page_hash = page, link, ""
        await self.send()

    async def send(self, *triggers):
        message = BackMsg()
        rerun = message.rerun_script
        rerun.query_string, rerun.page_script_hash = self.link, self._page_hash
        rerun.page_name = "" if self._page_hash else self.page
        rerun.context_info.url = f"http://localhost/{self.page}"
        rerun.widget_states.widgets.extend([*self.states.values(), *triggers])
        await self.socket.send(message.SerializeToString())

    async def run(self, *triggers):
        """Send the widgets' states, and read the page until the rerun has finished."""
        await self.send(*triggers)
        return await self.finish()

    async def read(self):
        """Take one message. False if it ends a rerun."""
        data = await self.socket.recv()
        self.received += len(data)
        message = ForwardMsg.FromString(data)
        kind = message.WhichOneof("type")
        if kind == "new_session":
            self._drawn = []
            self.session = message.new_session.initialize.session_id
        elif kind == "navigation":
            self._page_hash = message.navigation.page_script_hash
            paths = {
                page.page_script_hash: page.url_pathname for page in message.navigation.app_pages
            }
            self.page = paths[self._page_hash]
        elif kind == "page_info_changed":
            self.link = message.page_info_changed.query_string
        elif kind == "delta" and message.delta.HasField("new_element"):
            element = message.delta.new_element
            name = element.WhichOneof("type")
            self._drawn.append((name, getattr(element, name)))
        elif kind == "delta" and message.delta.add_block.HasField("tab_container"):
            self._drawn.append(("tabs", message.delta.add_block.tab_container))
        elif kind == "script_finished":
            if message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return True
            self.elements = self._drawn
            alive = {getattr(proto, "id", None) for _, proto in self.elements}
            self.states = {key: state for key, state in self.states.items() if key in alive}
            return False
        return True

    async def read_until(self, condition):
        """Read on, and ask `condition` of the page as far as it is drawn, after each message."""
        while True:
            running = await self.read()
            self.elements = self._drawn
            if condition(self):
                return self
            if not running:
                raise AssertionError(f"The rerun ended first, and shows: {self.text()}")

    async def finish(self):
        while await self.read():
            pass
        return self

    async def upload(self, name, content):
        """Give a file to the page's first uploader. False if the server refuses it."""
        (_, uploader), *_ = self.widgets("file_uploader")
        file_id = uuid.uuid4().hex
        url = f"{self.http}/_stcore/upload_file/{self.session}/{file_id}"

        def put():
            with requests.Session() as http:
                http.trust_env = False
                http.get(f"{self.http}/_stcore/health")
                token = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
                return http.put(url, files={"file": (name, content)}, headers=token).ok

        if not await asyncio.to_thread(put):
            await self.finish()
            return False
        info = {"name": name, "size": len(content), "file_id": file_id}
        await self.set(uploader, file_uploader_state_value={"uploaded_file_info": [info]}).run()
        return True

    def widgets(self, *kinds):
        return [(kind, proto) for kind, proto in self.elements if kind in kinds]

    def labels(self):
        return [proto.label for _, proto in self.elements if hasattr(proto, "label")]

    def widget(self, label):
        return next(proto for _, proto in self.elements if getattr(proto, "label", None) == label)

    def set(self, widget, **value):
        self.states[widget.id] = WidgetState(id=widget.id, **value)
        return self

    async def press(self, button):
        return await self.run(WidgetState(id=button.id, trigger_value=True))

    def _part(self, name):
        start = f'{{"part":"{name}"'.encode()
        protos = (proto for _, proto in self.widgets("bidi_component"))
        return next((proto for proto in protos if proto.bytes.startswith(start)), None)

    def part(self, name):
        """What the page last told one of its parts in the browser, if it is there."""
        proto = self._part(name)
        return proto and json.loads(proto.bytes)

    def enqueue(self, kind, body, workspace=None):
        """Queue an action, as the plot does. Like the browser, every later rerun repeats it."""
        self.actions += 1
        action = {
            "n": self.actions,
            "kind": kind,
            "body": body,
            "workspace": workspace or self.page,
        }
        sync = self.part("sync")
        batch = {"visit": sync["visit"], "stored": sync["run"], "actions": [action]}
        return self.set(self._part("sync"), json_value=json.dumps({"batch": batch}))

    def text(self):
        """The words that the page shows."""
        bodies = (proto.body for _, proto in self.widgets("html", "markdown", "heading", "alert"))
        return unescape(re.sub(r"<style.*?</style>|<[^>]*>", "", " ".join(bodies), flags=re.S))
