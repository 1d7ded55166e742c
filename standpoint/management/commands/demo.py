from urllib.parse import urljoin

from django.urls import reverse

from accounts.actions import ensure_researcher, sign_in_path
from standpoint.management.commands import serve
from standpoint.management.demonstration import ensure_demonstration

GREETING = """Standpoint is running. This link signs you in as a researcher, once:

  {sign_in}

The example study's answers are simulated. Add your own as an annotator:

{links}

Ctrl-C stops the server."""


class Command(serve.Command):
    help = "Run the server with an example study, and print a link that signs you in."

    def prepare(self, address: str, port: int) -> str:
        user = ensure_researcher("demo")
        links = [
            f"  {round.title:20}{urljoin(address, reverse('join', args=[round.join_code]))}"
            for round in ensure_demonstration(user).rounds.all()
        ]
        return GREETING.format(sign_in=urljoin(address, sign_in_path(user)), links="\n".join(links))
