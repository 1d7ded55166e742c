from studies.builder.templates import TEMPLATES

FOR_CROWDS = [one for one in TEMPLATES if one.document.recruitment.source != "invitation"]
"""Invited coders get no attention checks and no completion code. Their template has a journey of its own."""
