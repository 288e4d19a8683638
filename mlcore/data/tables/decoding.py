"""Turns a file's bytes into text."""

from codecs import BOM_UTF8

import chardet

from mlcore.errors import InputError

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-be": "UTF-16 big-endian",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1254": "Windows-1254",
    "cp932": "Shift-JIS",
    "gbk": "GBK",
    "cp950": "Big5",
    "cp949": "EUC-KR",
}
# The others are never guessed: given the chance, chardet takes Western tables for them.
_CANDIDATES = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16-le": "utf-16", "gb18030": "gbk"} | {
    name: name for name in ("utf-8", "utf-16", "utf-16-be", "cp1252", "cp1251", "cp932", "cp949")
}


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it was in."""
    if encoding is None:
        guess = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=_CANDIDATES, compat_names=False
        )
        encoding = _CANDIDATES[guess["encoding"] or "utf-8"]
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        raise InputError(
            f"The file is not {ENCODINGS[encoding]} text. Choose another encoding. "
            "Save the table as CSV in UTF-8 if none fits."
        ) from error
    return (data if encoding == "utf-8" else text.encode()).removeprefix(BOM_UTF8), encoding


def header_lines(data: bytes) -> dict[str, str]:
    """For each encoding that fits the file, the first line that shows what it does to letters."""
    shown = {}
    for encoding in ENCODINGS:
        try:
            text = decode(data, encoding)[0][:100_000].decode(errors="ignore")
        except InputError:
            continue
        lines = [line for line in text.splitlines() if line.strip()] or [""]
        shown[encoding] = next((line for line in lines if not line.isascii()), lines[0])[:80]
    return shown
