from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.text import Truncator

from studies.access import studies_of
from studies.web.forms import IdField

USERNAME = {"autocomplete": "username", "autocapitalize": "none", "required": True}


def _password(autocomplete: str, label: str, help_text: str = "") -> forms.CharField:
    """Only the browser requires it, since a page may leave the field out. An empty one is wrong or too short."""
    widget = forms.PasswordInput({"autocomplete": autocomplete, "required": True})
    return forms.CharField(label=label, help_text=help_text, widget=widget, required=False, strip=False)


class SignInForm(forms.Form):
    name = forms.CharField(widget=forms.TextInput(USERNAME | {"autofocus": True}))
    password = _password("current-password", "Password")


class NewPasswordForm(forms.Form):
    password = _password("new-password", "New password", "At least 10 characters.")
    again = _password("new-password", "The same again")


class AcceptForm(NewPasswordForm):
    name = forms.CharField(max_length=150, required=False, widget=forms.TextInput(USERNAME))


class PasswordForm(NewPasswordForm):
    current = _password(
        "current-password",
        "Current password",
        "Forgotten? It is not asked for just after you follow a sign-in link.",
    )


class TokenForm(forms.Form):
    name = forms.CharField(
        label="Name of a new token",
        max_length=100,
        widget=forms.TextInput({"placeholder": "Analysis notebook"}),
    )
    access = forms.ChoiceField(
        label="It may", required=False, choices={"write": "Read and change", "read": "Only read"}
    )
    study = forms.CharField(label="In", required=False, empty_value=None, widget=forms.Select)

    def __init__(self, user: User, **options: Any) -> None:
        super().__init__(**options)
        studies = [(one.slug, f"{Truncator(one.title).chars(50)} ({one.slug})") for one in studies_of(user)]
        self.fields["study"].widget.choices = [("", "All my studies"), *studies]
        if not user.api_tokens.exists():
            self.fields["name"].label = "Name of your first token"


class RevokeForm(forms.Form):
    token = IdField()
