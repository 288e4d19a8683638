"""A room's secret, id and code. Each follows from the one before, and never the other way.

So the secret alone can open the same room again on a server that has lost it.
"""

import hashlib
import re
import secrets
import unicodedata
from urllib.parse import unquote

from mlcore.errors import InputError, quoted

HEX = "[0-9a-f]{32}"  # A secret, or an id.
CODE_LENGTH = 6
_SYMBOLS = "BCDFGHJKLMNPQRTVWXZ3479"  # No vowels, and no digit that is easily read as a letter.
_SEPARATORS = r"[\W_ー]"  # The last is what the hyphen key types in Japanese.


def new_secret() -> str:
    return secrets.token_hex(16)


def read_secret(text: str) -> str:
    if not re.fullmatch(HEX, secret := text.strip().lower()):
        raise InputError("This secret link is cut off or damaged. Copy all of it, and try again.")
    return secret


def id_of(secret: str) -> str:
    """Learners know the id. Only the secret lets someone lead the room."""
    return _hashed("room", secret)


def hidden_seed(secret: str) -> str:
    """What a challenge's test points are drawn from. It stays on the server."""
    return _hashed("test points", secret)


def ticket(seed: str, member: str) -> str:
    """Proof that a learner was let in, which holds even after the database has lost the room."""
    return _hashed(f"ticket of {member}", seed)


def other_id(member: str, name: str) -> str:
    """For a second person under one learner's id."""
    return _hashed(ascii(name.casefold()), member)[:16]


def code_of(room_id: str) -> str:
    number, base = int(room_id, 16), len(_SYMBOLS)
    return "".join(_SYMBOLS[number // base**place % base] for place in range(CODE_LENGTH))


def read_code(typed: str) -> str:
    """A code as people type it: in any case or width, with spaces, or as the whole link."""
    text = unicodedata.normalize("NFKC", typed).upper()
    in_link = re.search("ROOM=([^&#]*)", text)
    code = re.sub(_SEPARATORS, "", unquote(in_link[1]) if in_link else text)
    if len(code) != CODE_LENGTH or not code.isascii():
        raise InputError(
            f"{quoted(typed.strip())} is not a room code, which has {CODE_LENGTH} letters and "
            "digits. Check it with your facilitator."
        )
    return code


def _hashed(use: str, secret: str) -> str:
    return hashlib.sha256(f"{use}:{secret}".encode()).hexdigest()[:32]
