"""Invited coders, as their owner and they themselves meet Standpoint."""

from tests.support.clients import ok

FAVOR = {"stance": "favor"}


def invite(api, study, *names):
    """By name, the invitations."""
    reply = ok(api.post(f"studies/{study}/recruits/", json={"names": names}))
    return {row["identifier"]: row for row in reply["results"]}


def arrive(round, invitation):
    return round.join(invitation=invitation["link"].rpartition("=")[2])
