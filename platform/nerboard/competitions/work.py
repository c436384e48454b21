from nerboard.competitions.readings import REREAD

__all__ = ["REREAD"]
