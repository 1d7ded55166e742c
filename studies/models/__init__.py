from studies.models.account import ApiToken, AuditEntry, Guess, Invitation, InvitedAccount, KnownAddress
from studies.models.browser import Browser, WithdrawnToken
from studies.models.job import Job
from studies.models.request import LastRequest
from studies.models.round import Codebook, Instructions, Quota, Round, Unit
from studies.models.sample import DrawnSample, SampledItem
from studies.models.shares import Allotment, Share
from studies.models.study import Image, Item, ItemImage, Membership, Role, Study
from studies.models.upload import Upload
from studies.models.work import Answer, Assignment, Enrolment, Participant, Withdrawal
