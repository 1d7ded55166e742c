"""The review of the assertions that participants wrote."""
