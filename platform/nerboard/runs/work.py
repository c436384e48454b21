from nerboard.runs.rescoring import RESCORE
from nerboard.runs.scoring import SCORE

__all__ = ["RESCORE", "SCORE"]
