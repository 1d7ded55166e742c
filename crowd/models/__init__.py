from crowd.models.care import Note
from crowd.models.quality import Ruling
from crowd.models.recruits import Recruit
from crowd.models.visits import ConsentForm, ConsentRecord, Exercise, Outcome, Visit

__all__ = ["ConsentForm", "ConsentRecord", "Exercise", "Note", "Outcome", "Recruit", "Ruling", "Visit"]
