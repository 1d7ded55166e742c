"""The `standpoint` command: Django's command line, with refusals printed as one message."""

import os
import re
import sys

from django.core.management import execute_from_command_line

from studies.errors import Refusal


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "standpoint.settings"
    try:
        execute_from_command_line(["standpoint", *sys.argv[1:]])
        sys.stdout.flush()
    except Refusal as refusal:
        # A message may quote a file, whose text must not steer the terminal.
        sys.exit(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", f"Error: {refusal}"))
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
