"""What researchers sign in with, and the record of what they did."""

from django.conf import settings
from django.db import models

from studies.codes import new_code
from studies.models.study import Membership, Study


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    study = models.ForeignKey(
        Study, models.CASCADE, related_name="+", null=True, help_text="The only study that it opens."
    )
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True, help_text="To the minute.")

    def __str__(self) -> str:
        return self.name


class InvitedAccount(models.Model):
    """An account that an invitation made. Whoever had the link may hold it, so its name proves nothing."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invited_account")

    def __str__(self) -> str:
        return str(self.user)


class Invitation(models.Model):
    """The link to one membership. The row stays when it is used, to say whom the inviter meant by that name."""

    membership = models.OneToOneField(Membership, models.CASCADE, related_name="invitation")
    inviter = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, related_name="+", null=True)
    secret = models.CharField(
        max_length=32, blank=True, default=new_code, help_text="Empty if the link was made from the account."
    )

    def __str__(self) -> str:
        return str(self.membership)


class KnownAddress(models.Model):
    """An address from which a researcher has signed in."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="known_addresses")
    address = models.CharField(max_length=64, help_text="A keyed digest.")
    used = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "address"], name="addresses_are_known_once")]

    def __str__(self) -> str:
        return f"Address {self.pk}"


class Guess(models.Model):
    """A password that was wrong, or is being checked."""

    name = models.CharField(max_length=64, db_index=True, help_text="A keyed digest of the name tried.")
    address = models.CharField(max_length=64, db_index=True, help_text="A keyed digest of the address.")
    browser = models.CharField(max_length=64, default="", help_text="A keyed digest of one of its cookies.")
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Guess {self.pk}"


class AuditEntry(models.Model):
    """A change or a download by a researcher. Rows are only ever added."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="audit_entries", null=True)
    researcher = models.CharField(max_length=150, db_index=True)
    token = models.CharField(max_length=100, blank=True, help_text="Its name; empty for the browser.")
    action = models.TextField(help_text="The route's name and the form's action or the method.")
    summary = models.TextField()
    details = models.JSONField(default=dict, help_text="What it was done to, such as the round.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.researcher}: {self.summary}"

    @property
    def listed_details(self) -> list[tuple[str, object]]:
        """In a template, `details.items` would give the detail of that name."""
        return list(self.details.items())
