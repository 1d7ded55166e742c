from tests.classifiers.annotating.conftest import endpoint  # noqa: F401
from tests.studies.uploads.conftest import (
    client,  # noqa: F401
    desk,  # noqa: F401
)
