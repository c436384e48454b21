"""The recipes. Each is a choice of features and of how the CRFs learn, for one shared pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Literal

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True)
class Learner:
    """How a CRF is trained. `algorithm` and `parameters` are CRFsuite's."""

    algorithm: str
    parameters: Mapping[str, float]
    marks: Literal["BI", "BIES"]
    # The weights are the mean of this many runs, each through the sentences in another order.
    runs: int = 1
    skips_easy_words: bool = False


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    description: str
    learner: Learner
    # Only what the paper did: its features, and nothing guessed or tuned.
    as_published: bool = False
    # How many levels it finds, if not all, and the fewest words of an entity that it looks inside.
    most_depth: int | None = None
    shortest_parent: int = 1
    uses_encoder: bool = False
    # Whether the encoder itself learns. The CRF then learns without its guesses, which are too good on the
    # text that it trained on.
    finetunes: bool = False
    # How much the encoder's guesses count beside the CRF's scores, unless tuning finds better.
    trust: float = 1.0

    @property
    def available(self) -> bool:
        return not self.uses_encoder or all(map(find_spec, ("torch", "transformers")))


FAST = Recipe(
    "fast",
    "Fast CRF",
    "A CRF with spelling, context, dictionary and name-list features. It needs no download.",
    Learner("pa", {"max_iterations": 6}, "BIES", runs=3, skips_easy_words=True),
)
PAPER = Recipe(
    "paper",
    "CRF of Konkol and Konopík (2013)",
    "The published CRF with lemma, affix and pattern features. Slower and weaker than the fast one.",
    Learner("lbfgs", {"c1": 0, "c2": 0.5, "max_iterations": 200}, "BI"),
    as_published=True,
    most_depth=2,
    shortest_parent=2,
)
ENCODER = replace(
    FAST,
    name="encoder",
    title="CRF with a frozen encoder",
    description="The fast CRF plus evidence from a multilingual encoder, which is a download of 1.1 GB. "
    "Far stronger; it takes minutes and needs no GPU.",
    uses_encoder=True,
)
FINETUNE = replace(
    ENCODER,
    name="finetune",
    title="Fine-tuned encoder",
    description="Trains the encoder itself, and joins it with the fast CRF. "
    "It uses a GPU if there is one, and otherwise takes hours.",
    finetunes=True,
    trust=4.0,
)

RECIPES: Mapping[str, Recipe] = {recipe.name: recipe for recipe in (FAST, PAPER, ENCODER, FINETUNE)}
