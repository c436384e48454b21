from nerboard.analysis.computation import ANALYSE, TEST
from nerboard.analysis.kits import MAKE_KIT
from nerboard.analysis.mean_intervals import FIND_MEAN_INTERVALS
from nerboard.analysis.watch import refresh_analyses

__all__ = ["ANALYSE", "FIND_MEAN_INTERVALS", "MAKE_KIT", "TEST", "refresh_analyses"]
