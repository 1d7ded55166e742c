from tests.frontend.conftest import axe, browser, desktop, new_page, tolerated

__all__ = ["axe", "browser", "desktop", "new_page", "tolerated"]
