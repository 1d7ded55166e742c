from tests.classifiers.annotating.conftest import endpoint  # noqa: F401
