from django import forms

from studies.web.forms import MultilineField


class DocumentForm(forms.Form):
    document = MultilineField(required=False, strip=False)


class SaveForm(DocumentForm):
    revision = forms.CharField(required=False)


class ScreenForm(DocumentForm):
    round = forms.CharField(required=False)
    screen = forms.CharField(required=False)


class CheckForm(ScreenForm):
    yaml = forms.BooleanField(required=False)


class ExpectForm(ScreenForm):
    value = forms.CharField()


class LanguageForm(forms.Form):
    language = forms.CharField(required=False)


class ValuesForm(forms.Form):
    column = MultilineField(required=False, strip=False)
    query = forms.CharField(required=False)
