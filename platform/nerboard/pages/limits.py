from django.core.cache import cache


def within_limit(key: str, at_most: int, seconds: int) -> bool:
    """Count one use, and tell whether the limit allows it."""
    used = cache.get(key, 0)
    if used < at_most:
        cache.set(key, used + 1, seconds)
    return bool(used < at_most)
