from nerboard.results.publication import publish_what_is_due

__all__ = ["publish_what_is_due"]
