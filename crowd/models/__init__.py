from crowd.models.marks import Mark
from crowd.models.notes import Note
from crowd.models.prolific import Listing, Order, Payment
from crowd.models.quality import Ruling, Verdict, Weighing
from crowd.models.recruits import Recruit
from crowd.models.teams import Coder, Team
from crowd.models.visits import ConsentForm, ConsentRecord, Exercise, Outcome, Visit
