class NotAllowed(Exception):
    """An action goes against a task's rules. The message tells the user why."""


class OverLimit(NotAllowed):
    """A quota or rate limit is used up, so the same action may work later."""
