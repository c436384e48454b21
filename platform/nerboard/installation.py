"""The distributions `nerboard` and `nerscore` both hold the scorer's files, and pip does not know it."""

from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

REPAIR = "Run `pip uninstall nerscore nerboard`, then install nerboard again: it includes the scorer."


def why_broken() -> str:
    """What keeps this installation from running with the scorer of its own release, or nothing."""
    scorer = find_spec("nerscore")
    if scorer is None or scorer.origin is None:  # an emptied folder has no origin
        return f"The scorer's files are missing, as they are after uninstalling nerscore. {REPAIR}"
    try:
        ours, theirs = version("nerboard"), version("nerscore")
    except PackageNotFoundError:
        return ""
    if ours == theirs:
        return ""
    return (
        f"nerscore {theirs} is installed beside nerboard {ours}, and may have replaced its scorer. {REPAIR}"
    )
