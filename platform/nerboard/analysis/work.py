from nerboard.analysis.computation import ANALYSE, TEST
from nerboard.analysis.kits import MAKE_KIT
from nerboard.analysis.watch import refresh_analyses

__all__ = ["ANALYSE", "MAKE_KIT", "TEST", "refresh_analyses"]
