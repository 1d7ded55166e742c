"""The Celery application. Its two queues, `short` and `long`, carry the ids of jobs whose turn has come."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "standpoint.settings")

app = Celery("standpoint")
app.conf.update(
    # Only workers publish, so a lone worker can keep the broker in its own memory.
    broker_url=settings.REDIS_URL or "memory://localhost/",
    broker_transport_options={"polling_interval": 0.1},
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)
