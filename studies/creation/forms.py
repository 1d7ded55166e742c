from django import forms

from studies.web.forms import FileForm


class TitleForm(forms.Form):
    title = forms.CharField(max_length=200, required=False)


class TitleAndFileForm(TitleForm, FileForm):
    pass
