"""What the commands that let a researcher in have in common."""

from argparse import ArgumentParser

from django.contrib.auth.models import User

from accounts.actions import ensure_researcher, is_held_by_invitee
from standpoint.management.database import DatabaseCommand


class ResearcherCommand(DatabaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The researcher's account name.")
        parser.add_argument(
            "--same-person",
            action="store_true",
            help="You know that this is who accepted the invitation to that name. They keep their password and tokens.",
        )

    def researcher(self, name: str, same_person: bool) -> User:
        if is_held_by_invitee(name) and not same_person:
            self.stderr.write(
                f"Somebody had taken the name “{name}” through an invitation. Their password, sessions and API "
                "tokens end now. A new password is set under Account, after following a sign-in link."
            )
        return ensure_researcher(name, same_person=same_person)
