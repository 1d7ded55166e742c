from tests.frontend.conftest import browser, desktop, new_page, tolerated

__all__ = ["browser", "desktop", "new_page", "tolerated"]
