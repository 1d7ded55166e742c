"""Django settings."""

SECRET_KEY = "unused"
INSTALLED_APPS = ["studies", "agreement", "gold", "classifiers"]
