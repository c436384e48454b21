from nerboard.competitions.rereading import REREAD

__all__ = ["REREAD"]
