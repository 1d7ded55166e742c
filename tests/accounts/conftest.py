from tests.studies.web.conftest import ada, other, round

__all__ = ["ada", "other", "round"]
