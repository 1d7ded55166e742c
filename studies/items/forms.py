from django import forms


class SearchForm(forms.Form):
    q = forms.CharField()
    topic = forms.CharField(strip=False)
    target = forms.CharField(strip=False)
    without_text = forms.BooleanField()
