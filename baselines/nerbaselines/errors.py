class BaselineError(Exception):
    """Training or tagging cannot go on. The message is written for the user."""
