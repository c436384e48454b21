from django.core.cache import cache
from django.utils import timezone


def claim_use(key: str, at_most: int, seconds: int) -> bool:
    """Whether there were fewer uses than this in the last so many seconds. If so, one more is counted."""
    key, now = f"uses/{key}", timezone.now().timestamp()
    uses = [use for use in cache.get(key, []) if use > now - seconds]
    if len(uses) >= at_most:
        return False
    cache.set(key, [*uses, now], seconds)
    return True
