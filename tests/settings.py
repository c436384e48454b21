"""Settings for the tests that run inside the test process."""

import atexit
import os
import shutil
import tempfile

from nerboard.environment import VARIABLES

os.environ["NERBOARD_DATA"] = tempfile.mkdtemp(prefix="nerboard-tests-")
atexit.register(shutil.rmtree, os.environ["NERBOARD_DATA"], ignore_errors=True)
# A developer's own site must never be touched by a test.
for name in VARIABLES:
    os.environ.pop(name, None)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # every test names its store and its key

from nerboard.settings import *  # noqa: E402, F403

SECRET_KEY = "only for tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test client lists every static file
