"""Running a study on Prolific. The address of its API is the setting `PROLIFIC_API_URL`."""
