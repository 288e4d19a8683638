"""Tells a room where the app is, without asking anything of the network."""

import io
import socket
from ipaddress import IPv4Address

import psutil
import segno

EVERY_ADDRESS = IPv4Address(0)

# How containers, virtual machines and VPNs name their interfaces. A room is seldom on those.
_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "veth", "vir", "vm", "wg")
_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


def addresses() -> list[IPv4Address]:
    """This computer's addresses on its networks, the likeliest to be the room's first."""
    running = {name for name, interface in psutil.net_if_stats().items() if interface.isup}
    virtual = {
        IPv4Address(entry.address): name.lower().startswith(_VIRTUAL)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    }
    outward = [address for address in virtual if not address.is_loopback]
    return sorted(outward, key=lambda address: (virtual[address], address.is_link_local))


def invitation(urls: list[str], with_code: bool) -> str:
    """The first address and perhaps its QR code, then the other addresses."""
    first, *others = urls
    lines = [f"Anyone on this network can open {first}"]
    if with_code:
        lines += ["", *_qr_code(first), ""]
    if others:
        lines.append(f"If the room is on another of this computer's networks: {', '.join(others)}")
    return "\n".join(lines)


def _qr_code(url: str) -> list[str]:
    """Rows of half blocks, in fixed colours, so that it scans on light and dark terminals."""
    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True)  # Its ink is the code's light part.
    return [f"{_WHITE_ON_BLACK}{row}{_PLAIN}" for row in drawing.getvalue().splitlines()]
