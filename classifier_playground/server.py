"""Runs the app in Streamlit's server, and says where it is."""

import signal
import sys
import threading
import time
import webbrowser
from ipaddress import IPv4Address
from pathlib import Path

import streamlit as st
from streamlit import net_util, runtime
from streamlit.web import cli

from classifier_playground import console, room

_PACKAGE = Path(__file__).resolve().parent
APP = (_PACKAGE / "web" if (_PACKAGE / "web").is_dir() else _PACKAGE.parent) / "app.py"


def serve(room_address: IPv4Address | None, port: int | None) -> None:
    """Serve until interrupted. Settings not given here come from .streamlit, beside the app."""
    flags = ["--logger.hideWelcomeMessage=true"]
    if room_address is not None:
        flags.append(f"--server.address={room_address}")
    if port is not None:
        flags.append(f"--server.port={port}")
    signal.signal(signal.SIGINT, lambda *_: sys.exit())  # Ctrl+C is the usual end, and no error.
    _forbid_look_ups()
    threading.Thread(target=_announce_when_up, args=[room_address], daemon=True).start()
    cli.main(["run", str(APP), *flags], prog_name="streamlit")


def announce(room_address: IPv4Address | None) -> None:
    """Print the address and open it. In a room that is the room's, so that shared links work."""
    hosts = [str(room_address or st.get_option("server.address"))]
    if hosts == [str(room.EVERY_ADDRESS)]:
        hosts = list(map(str, room.addresses())) if room_address else ["localhost"]
    path = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    urls = [f"http://{host}:{st.get_option('server.port')}{path}/" for host in hosts]
    if room_address:
        console.enable_colours()
        print(room.invitation(urls, with_code=console.shows_blocks()))
    else:
        print(f"Classifier Playground is at {urls[0]}")
    print("Press Ctrl+C to stop it.", flush=True)
    if not st.get_option("server.headless"):
        webbrowser.open(urls[0])


def _announce_when_up(room_address: IPv4Address | None) -> None:
    while not runtime.exists():  # Only then is the port settled.
        time.sleep(0.05)
    announce(room_address)


def _forbid_look_ups() -> None:
    """Streamlit asks an outside host for our address when another site's page tries to connect.

    No setting turns that off. Our own pages pass its origin check without it.
    """
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
