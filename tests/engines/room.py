"""A SOCKS5 proxy that knows one host, `ROOM`, which is this machine. It refuses every other.

Browsers trust 127.0.0.1 as they do HTTPS. Under another name, the app is on an insecure origin,
as it is in a room.
"""

import select
import socket
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

ROOM = "room.test"
_CONNECT_TO_ROOM = bytes([5, 1, 0, 3, len(ROOM)]) + ROOM.encode()  # The port follows: RFC 1928.
_NO_PASSWORD, _CONNECTED = bytes([5, 0]), bytes([5, 0, 0, 1, 0, 0, 0, 0, 0, 0])


@contextmanager
def serving(handler):
    """Answer connections to a loopback port, and give its number."""
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


class Proxy(BaseRequestHandler):
    def handle(self):
        browser = self.request
        with suppress(ConnectionError):
            browser.recv(512)  # Its greeting.
            browser.sendall(_NO_PASSWORD)
            wish = browser.recv(512)
            if wish[:-2] == _CONNECT_TO_ROOM:
                port = int.from_bytes(wish[-2:], "big")
                with socket.create_connection(("127.0.0.1", port)) as app:
                    browser.sendall(_CONNECTED)
                    _relay(browser, app)


def _relay(one, other):
    while True:
        for source in select.select([one, other], [], [])[0]:
            if not (data := source.recv(65536)):
                return
            (other if source is one else one).sendall(data)
