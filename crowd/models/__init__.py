from crowd.models.recruits import Recruit
from crowd.models.visits import ConsentForm, ConsentRecord, Exercise, Outcome, Visit

__all__ = ["ConsentForm", "ConsentRecord", "Exercise", "Outcome", "Recruit", "Visit"]
