"""CRF and encoder baselines for named-entity recognition: flat, two-level and nested."""

from importlib import import_module
from typing import TYPE_CHECKING

from nerbaselines.errors import BaselineError
from nerbaselines.languages import LANGUAGES
from nerbaselines.recipes import RECIPES, Recipe

if TYPE_CHECKING:
    from nerbaselines.model import Model
    from nerbaselines.storage import load
    from nerbaselines.training import train

__all__ = ["LANGUAGES", "RECIPES", "BaselineError", "Model", "Recipe", "load", "train"]

# These need NumPy and SciPy, which a page that only lists the recipes should not wait for.
_MODULES = {"Model": "model", "load": "storage", "train": "training"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'nerbaselines' has no attribute {name!r}")
        return getattr(import_module(f"nerbaselines.{_MODULES[name]}"), name)
