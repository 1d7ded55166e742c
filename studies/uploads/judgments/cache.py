"""The judgments that were last read from an upload's file, kept beside it so that the import need not read it again."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

from pydantic import TypeAdapter, ValidationError

from studies.judgments import Judgments
from studies.models import Upload
from studies.uploads.storage import READING

FORM = TypeAdapter(Judgments)


def read_once(upload: Upload, how: str, read: Callable[[], Judgments]) -> Judgments:
    """`how` spells all that the reading depends on besides the file.

    The checksum covers it too, so another reading, or one that was not written whole, is passed over.
    """
    path = upload.folder / READING
    with suppress(OSError, ValidationError), path.open("rb") as file:
        if file.readline() == _checksum(how, kept := file.read()):
            return FORM.validate_json(kept)
    judgments = read()
    # This mode makes no file, which could be left behind by an upload that is being discarded.
    with suppress(OSError), path.open("r+b") as file:
        kept = FORM.dump_json(judgments)
        file.writelines([_checksum(how, kept), kept])
        file.truncate()
    return judgments


def _checksum(how: str, content: bytes) -> bytes:
    return f"{sha256(how.encode() + content).hexdigest()}\n".encode()
