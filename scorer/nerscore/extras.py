"""The libraries that only comparison needs, which the scorer alone does not install."""

# The extra `compare` in scorer/pyproject.toml.
COMPARE = ("matplotlib", "plotly", "scipy", "threadpoolctl")


class MissingExtra(ModuleNotFoundError):
    """Its message gives the line that installs what is missing."""


def require_compare() -> None:
    from importlib.util import find_spec

    if missing := [name for name in COMPARE if find_spec(name) is None]:
        raise MissingExtra(
            f"comparing runs needs the scorer's extra 'compare'. Run: pip install {' '.join(missing)} "
            '(or, in the project\'s folder: pip install "./scorer[compare]")',
            name=missing[0],
        )
