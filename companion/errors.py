"""The one error that users are meant to see."""


class CompanionError(Exception):
    """Something a user can mend. The message is one line that names the cause and the remedy."""
