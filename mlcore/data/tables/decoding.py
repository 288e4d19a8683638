"""Turns the bytes of a text file into UTF-8, and turns away files that are not tables."""

import codecs
import re

import charset_normalizer
import numpy as np
import pyarrow as pa

from mlcore.errors import InputError

ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Windows-1252", "cp932": "Shift-JIS"}

_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"%PDF-": "a PDF",
    rb"\x1f\x8b": "a compressed file",
    rb"PAR1\x15": "a Parquet file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"': "JSON",
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_WORD = re.compile(rb'[^\x00-\x1f",.0-9;]+')  # No Shift-JIS character holds one of these bytes.
_MOST_SIFTED = 2**20
_WAY_OUT = "Save the table as CSV or as a plain .xlsx workbook."


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with \\n for every line end, and the encoding that it was in."""
    data = data.removeprefix(codecs.BOM_UTF8)
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data[:200]):
            raise InputError(f"This is {kind}. {_WAY_OUT}")
    data, encoding = _in_utf8(data, encoding)
    if len(_CONTROL.findall(data[:4096])) > len(data[:4096]) / 50:
        raise InputError(f"This is not a text file. {_WAY_OUT}")
    if b"\0" in data:  # Fixed-width exports pad their text with it.
        data = data.replace(b"\0", b"")
    return _one_line_end(data), encoding


def _in_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    try:
        if encoding and encoding != "utf-8":
            return data.decode(encoding).encode(), encoding
        ends = pa.py_buffer(np.array([0, len(data)], np.int32))  # Arrow checks it without a copy.
        pa.StringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
        return data, "utf-8"
    except ValueError as error:
        if encoding:
            raise InputError(
                f"The file is not {ENCODINGS[encoding]} text. Choose another encoding."
            ) from error
    words = _words(data)
    match = charset_normalizer.from_bytes(words, cp_isolation=[*ENCODINGS], threshold=1).best()
    if match is None:
        raise InputError(f"This is not text in a known encoding. {_WAY_OUT}")
    encoding = codecs.lookup(match.encoding).name
    return (str(match).encode(), encoding) if words is data else _in_utf8(data, encoding)


def _words(data: bytes) -> bytes:
    """Each word once: the detector judges by letters, which a table's numbers would drown."""
    if len(data) > _MOST_SIFTED or b"\0" in data:  # UTF-16 cannot be cut at single bytes.
        return data
    return b" ".join(dict.fromkeys(_WORD.findall(data))) + b" "


def _one_line_end(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    if not re.search(rb"\r(?!\n)", data):
        return data.replace(b"\r", b"")  # Far quicker than replacing the pair.
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
