import re

import pytest
from django import forms

from studies.errors import Refusal
from studies.web.forms import FileForm, IdField, MultilineField, cleaned, valid_fields


class NoteForm(forms.Form):
    text = MultilineField(max_length=3)
    row = IdField()


def test_a_line_break_counts_once():
    assert cleaned(NoteForm({"text": "a\r\nb", "row": "1"})) == {"text": "a\nb", "row": 1}


def test_a_refusal_names_its_field_and_a_query_leaves_it_out():
    sent = {"text": "a", "row": "9" * 19}
    with pytest.raises(Refusal, match=r"^Row: "):
        cleaned(NoteForm(sent))
    with pytest.raises(Refusal, match=r"^Choose a file first\.$"):
        cleaned(FileForm({}, {}))
    assert valid_fields(NoteForm(sent)) == {"text": "a"}


def test_a_refused_form_keeps_what_was_typed_but_no_password(signed_in):
    ada = signed_in("ada")
    page = ada.post("/account/", {"action": "token", "name": "n" * 101, "access": "read"}).text
    assert "n" * 101 in page and 'value="read" selected' in page
    assert re.sub(r"<p [^>]* hidden>.*?</p>", "", page).count("at most 100 characters") == 1
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    page = ada.post(
        "/account/", {"action": "password", "password": "one secret", "again": "other secret"}
    ).text
    assert "The two passwords differ" in page and " secret" not in page
