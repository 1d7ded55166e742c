"""The product's settings with a scratch data folder. DATABASE_URL and REDIS_URL choose the stack as usual."""

import atexit
import os
import shutil
import tempfile

os.environ["STANDPOINT_DATA"] = tempfile.mkdtemp(prefix="standpoint-tests-")
os.environ.pop("PUBLIC_URL", None)
os.environ.pop("STANDPOINT_LLM_URL", None)
# No test calls Prolific. Those about it point this at their stand-in.
os.environ["PROLIFIC_API_URL"] = ""
# Nor does any download an encoder. Those about neural models make their own.
os.environ |= {"STANDPOINT_NEURAL_DEFAULTS": "off", "HF_HUB_OFFLINE": "1"}
os.environ["STANDPOINT_CACHE"] = os.environ["STANDPOINT_DATA"] + "/cache"
atexit.register(shutil.rmtree, os.environ["STANDPOINT_DATA"], ignore_errors=True)

from standpoint.settings import *  # noqa: E402, F403
from standpoint.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"standpoint_test_{os.getpid()}"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Playwright keeps an event loop running, which Django would take for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
