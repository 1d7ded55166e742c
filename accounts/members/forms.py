from django import forms

from studies.models import Role


class InviteForm(forms.Form):
    name = forms.CharField(
        max_length=150, widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"})
    )
    role = forms.ChoiceField(choices=Role.choices)


class MemberForm(forms.Form):
    member = forms.CharField()


class RoleForm(MemberForm):
    role = forms.ChoiceField(choices=Role.choices)
