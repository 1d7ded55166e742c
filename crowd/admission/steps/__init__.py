"""The steps before the work: consent, the questionnaire, training and the quiz."""
