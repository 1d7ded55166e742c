"""The browsers of a participant whose link proves nothing, and the tokens of those who withdrew."""

from django.db import models

from studies.codes import new_pseudonym
from studies.models.study import Study
from studies.models.work import Assignment, Participant


class Browser(models.Model):
    """One of several that came with the same platform id. Each may read, change and erase only what it gave.

    A participant with a single browser has no row here. Once they have rows, their own digest is nobody's token.
    """

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="browsers")
    digest = models.CharField(max_length=64, unique=True)
    first = models.BooleanField(default=False)
    alias = models.CharField(
        max_length=200, default=new_pseudonym, help_text="The pseudonym that it is told."
    )
    assignments = models.ManyToManyField(Assignment, related_name="+", help_text="Those that it answered.")
    questions = models.JSONField(default=list, help_text="The keys that it answered in the questionnaire.")
    notes = models.JSONField(default=list, help_text="The ids of the notes that it left.")
    passed = models.JSONField(default=list, help_text="Which of the warning and the consent it has passed.")
    outcome = models.CharField(max_length=20, blank=True, help_text="How the visit ended, for it alone.")

    def __str__(self) -> str:
        return f"Browser {self.pk}"


class WithdrawnToken(models.Model):
    """Tells a browser whose holder withdrew from one that is merely unknown. It leads to no pseudonym."""

    digest = models.CharField(max_length=64, primary_key=True)
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.digest
