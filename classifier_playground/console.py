"""Makes printing safe in any console, pipe or file."""

import io
import sys


def escape_what_cannot_be_encoded() -> None:
    """On Windows, a pipe or a file has the local code page, where printing “w₀” would crash."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As stderr does already.


def enable_colours() -> None:
    """Until it is told otherwise, the classic Windows console prints colour codes as text."""
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


def shows_blocks() -> bool:
    """Is the output a terminal that has the characters of a QR code?"""
    return sys.stdout.isatty() and b"?" not in "█▀▄".encode(sys.stdout.encoding, "replace")
