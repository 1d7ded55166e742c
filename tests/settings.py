from standpoint.settings import *  # noqa: F403
