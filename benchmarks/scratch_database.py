"""Django on an empty SQLite database, for benchmarks that call the product in their own process."""

import os

import django
from django.conf import settings
from django.core.management import call_command


def set_up_django() -> None:
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    os.environ.pop("DATABASE_URL", None)
    django.setup()
    settings.ALLOWED_HOSTS = ["testserver"]
    call_command("migrate", verbosity=0)
