from nerboard.organizing.gold_requests import GOLD_REQUEST

__all__ = ["GOLD_REQUEST"]
