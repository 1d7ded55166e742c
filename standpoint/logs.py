"""Log lines as JSON, without the tokens and recruitment ids that addresses and errors can hold."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

SECRET_PARTS = re.compile(r"(/(?:join|images|sign-in|invitation)/|(?<=[\w/])\?)[^\s'\"]+")


class JsonLines(logging.Formatter):
    """A record's `facts`, given as `extra`, become keys of its line."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _redacted(record.getMessage()),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Databases and validators quote the offending values below the first line.
            line["error"] = f"{type(error).__name__}: {_redacted(str(error).partition(chr(10))[0])}"
            line["traceback"] = [
                f"{frame.filename}:{frame.lineno} in {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        return json.dumps(line, ensure_ascii=False)


def _redacted(text: str) -> str:
    return SECRET_PARTS.sub(r"\1…", text)
