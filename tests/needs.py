"""Things that a test may need and a user's machine may lack."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CORPORA = Path(os.environ.get("NERBOARD_CORPORA", ROOT.parent / "shared" / "data"))


def lacking(reason):
    """Skip on a user's machine; fail in CI, where a skip would hide a broken set-up."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
