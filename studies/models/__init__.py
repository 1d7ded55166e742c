from studies.models.account import ApiToken, AuditEntry, Guess
from studies.models.job import Job
from studies.models.round import Instructions, Quota, Round, Unit
from studies.models.study import Image, Item, Membership, Role, Study
from studies.models.upload import Upload
from studies.models.work import Answer, Assignment, Enrolment, Participant, Withdrawal

__all__ = [
    "Answer",
    "ApiToken",
    "Assignment",
    "AuditEntry",
    "Enrolment",
    "Guess",
    "Image",
    "Instructions",
    "Item",
    "Job",
    "Membership",
    "Participant",
    "Quota",
    "Role",
    "Round",
    "Study",
    "Unit",
    "Upload",
    "Withdrawal",
]
