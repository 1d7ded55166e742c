from tests.assisting.conftest import endpoint  # noqa: F401
from tests.uploads.conftest import client, desk  # noqa: F401
