"""The way into a study and out of it: consent, questionnaires, training, judging checks, recruitment."""
