"""The names in the shared site's task: markup, a number, and the longest that the forms take."""

from tests.texts import HOSTILE_NAMES

SCRIPT, LINK = HOSTILE_NAMES[:2]
LONG_TEAM_NAME = "Forschungsgruppe_Eigennamenerkennung_und_Sprachverarbeitung_"
LONG_RUN_NAME = "xlm_roberta_large_crf_lr2e5_batch32_warmup500_seed42_epoch17_ensemble_of_5_final"
# From the best to the worst.
TEAMS = [LONG_TEAM_NAME, SCRIPT, LINK, "007"]
SUBTASKS = ["German", "French", "Newspapers of the nineteenth century, in Italian"]
