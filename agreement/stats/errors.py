"""What the statistics refuse."""


class DataError(ValueError):
    """The judgments or settings cannot be analysed. The message is ready to show to the user."""
