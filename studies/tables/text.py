"""From bytes to text."""

import codecs
import io
import re
from itertools import islice
from typing import IO

import chardet

from studies.errors import Refusal

ACCENTED = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
SHOWN_WORDS = 5
CHUNK = 1 << 20


def find_encoding(data: bytes, name: str) -> str:
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1, prefer_superset=False
    )
    if (encoding := found["encoding"]) is None:
        raise Refusal(
            f"{name} is not text (its type is {found['mime_type']}). "
            "Save the table as CSV or XLSX, without a password. If it is text, choose its encoding."
        )
    return encoding


def codec_for(encoding: str) -> str:
    encoding = codecs.lookup(encoding).name
    return "utf-8-sig" if encoding in ("ascii", "utf-8") else encoding


def open_text(data: bytes, name: str, encoding: str | None = None) -> io.TextIOWrapper:
    """A file's text, with its line ends untouched. Its `encoding` is the one that was used."""
    if encoding is None:
        encoding = find_encoding(data, name)
    try:
        encoding = codec_for(encoding)
        content = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal(
            f"{name}, line {line} is not text in {in_words(encoding)}. "
            "Choose another encoding, or save the file as CSV in UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise Refusal(f"There is no encoding '{encoding}'. Usual ones are utf-8 and windows-1252.") from None
    if (place := content.find("\0")) >= 0:
        line = content.count("\n", 0, place) + 1
        raise Refusal(f"{name}, line {line} contains a NUL byte: the file is damaged, or is not text.")
    return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")


def is_clean_text(file: IO[bytes], encoding: str) -> bool:
    """Whether all of it is in this encoding, and free of NUL. It holds a little at a time, and rewinds the file."""
    file.seek(0)
    try:
        pieces = codecs.iterdecode(iter(lambda: file.read(CHUNK), b""), encoding)
        return not any("\0" in piece for piece in pieces)
    except UnicodeError:
        return False
    finally:
        file.seek(0)


def in_words(encoding: str) -> str:
    """Python's name of an encoding, as other programs spell it."""
    name = re.sub(r"^cp(?=125\d)", "Windows-", encoding.removesuffix("-sig")).replace("iso8859", "iso-8859")
    return name if name.startswith("Windows") else name.upper()


def accented_words(text: io.TextIOWrapper) -> list[str]:
    """Some words by which a reader can tell whether the encoding is right."""
    text.seek(0)
    pieces = (piece for piece in iter(lambda: text.read(100_000), "") if not piece.isascii())
    words = (match[0] for piece in pieces for match in ACCENTED.finditer(piece))
    found = sorted(dict.fromkeys(islice(words, 100)), key=lambda word: not word.isalpha())
    return found[:SHOWN_WORDS]
