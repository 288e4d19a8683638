"""Lets Selenium talk to Firefox without geckodriver, which Debian 12 does not package.

Firefox has the WebDriver commands built in, behind its Marionette socket. A message there is
`length:json`, and holds `[0, id, command, parameters]` or `[1, id, error, result]`.
"""

import json
import socket

from selenium.webdriver.remote.command import Command

COMMANDS = {
    Command.NEW_SESSION: "NewSession",
    Command.QUIT: "DeleteSession",
    Command.SET_TIMEOUTS: "SetTimeouts",
    Command.SET_WINDOW_RECT: "SetWindowRect",
    Command.GET: "Navigate",
    Command.REFRESH: "Refresh",
    Command.SWITCH_TO_FRAME: "SwitchToFrame",
    Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
    Command.W3C_ACTIONS: "PerformActions",
    Command.SEND_KEYS_TO_ELEMENT: "ElementSendKeys",
    Command.SCREENSHOT: "TakeScreenshot",
}


class Marionette:
    """A `command_executor` for `selenium.webdriver.Remote`."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.stream = self.socket.makefile("rb")
        self._receive()  # Firefox greets first.

    def execute(self, command, parameters):
        if command == Command.NEW_SESSION:
            parameters = {}
        elif command == Command.SCREENSHOT:
            parameters = {"full": False}
        message = json.dumps([0, 0, f"WebDriver:{COMMANDS[command]}", parameters]).encode()
        self.socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._receive()
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if result and "value" in result else {"value": result}

    def close(self):
        self.stream.close()
        self.socket.close()

    def _receive(self):
        length = b"".join(iter(self._length_digit, b":"))
        return json.loads(self.stream.read(int(length)))

    def _length_digit(self):
        digit = self.stream.read(1)
        if not digit:
            raise ConnectionError("Firefox closed the connection")
        return digit
