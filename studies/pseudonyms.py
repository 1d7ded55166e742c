"""Derived pseudonyms: for people who came in a file under a name or a platform's id, and for withdrawn browsers."""

import hashlib
import hmac
import re

from studies.codes import ALPHABET
from studies.kinds.adoption import is_unnamed
from studies.models import Study

PSEUDONYM = re.compile(rf"(?<![\w-])p-[{ALPHABET}]{{8}}(?!\w)")
"""Finds, within a text, that of someone who joined here."""
OUR_OWN = re.compile(f"p-(?:[{ALPHABET}]{{8}}|[{ALPHABET}]{{12}})")


def pseudonym_for(study: Study, annotator: str) -> str:
    """The same for one id in one study, so that batches join up, also after a move to another machine."""
    # A migration calls this with a study from before `first_id`.
    said = f"{getattr(study, 'first_id', None) or study.pk}|{annotator}"
    return _spell(hmac.digest(bytes.fromhex(study.pseudonym_key), said.encode(), "sha256"))


def withdrawal_name(alias: str) -> str:
    """The pseudonym under which one of a participant's several browsers withdraws.

    Its alias may be the whole participant's pseudonym. A name derived from it finds just this browser again in any
    copy of the study. It takes no key, since an export may leave the study's behind.
    """
    return _spell(hashlib.sha256(f"browser|{alias}".encode()).digest())


def _spell(digest: bytes) -> str:
    return "p-" + "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:12])


def public_name(study: Study, name: str) -> str:
    """What a participant is called in releases and after a withdrawal. An import may have kept their real name."""
    return name if is_unnamed(name) or OUR_OWN.fullmatch(name) else pseudonym_for(study, name)
