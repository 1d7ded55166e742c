"""The `standpoint` command: Django's command line, with its own help and with refusals printed as one message."""

import os
import re
import sys
from difflib import get_close_matches

from django.core.management import BaseCommand, ManagementUtility, get_commands

from standpoint import __version__
from studies.errors import Refusal

HELP = """usage: standpoint COMMAND [options]

Run studies
  demo          Try Standpoint with an example study
  serve         Run the web server and a worker
  signin        Print a link that signs a researcher in
  token         Print a new API token for a researcher

Work on files, without a server
  analyze       Report how reliable judgments are, and what they say
  estimate      Correct a model's labels on a corpus by people's on a sample
  evaluate      Measure how well a model predicts new examples
  train         Fit a model to examples and save it
  predict       Add a trained model's predictions to a file

Look after an installation
  backup        Write the whole installation to one file
  restore       Make this installation what a backup holds
  export-study  Write one study to a file
  import-study  Make a study from an exported file
  web           Run the web server alone
  worker        Run a worker alone

`standpoint COMMAND --help` explains a command.
`standpoint help --commands` also names Django's, such as migrate and shell."""


class CommandLine(ManagementUtility):
    def execute(self) -> None:
        if "--version" in self.argv or self.argv[1:] == ["version"]:
            print(f"Standpoint {__version__}")
        else:
            super().execute()

    def main_help_text(self, commands_only: bool = False) -> str:
        return super().main_help_text(commands_only) if commands_only else HELP

    def fetch_command(self, subcommand: str) -> BaseCommand:
        if subcommand in get_commands():
            return super().fetch_command(subcommand)
        # Django would answer `start` with `startapp`.
        close = get_close_matches(subcommand, re.findall(r"^  (\S+)", HELP, re.MULTILINE), n=1, cutoff=0.7)
        hint = f"Did you mean `{close[0]}`? " if close else ""
        raise Refusal(f"There is no command “{subcommand}”. {hint}`standpoint --help` lists them.")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "standpoint.settings"
    try:
        CommandLine(["standpoint", *sys.argv[1:]]).execute()
        sys.stdout.flush()
    except Refusal as refusal:
        # A message may quote a file, whose text must not steer the terminal.
        sys.exit(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", f"Error: {refusal}"))
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
