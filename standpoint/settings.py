"""Django settings. Installations differ only by their environment."""

import os

from django.utils.functional import lazy

from standpoint import environment

DATA_DIR = environment.data_folder()
SECRET_KEY = lazy(environment.secret_key, str)()
DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = os.environ.get("REDIS_URL", "")

STANDPOINT_KINDS = [
    "annotate.stance.Stance",
    "annotate.spans.Spans",
    "annotate.rating.Rating",
    "surveys.agreement.Agreement",
    "surveys.bws.BestWorst",
    "surveys.elicit.Elicit",
]
STANDPOINT_ADMISSION = "crowd.admission.policy.CrowdAdmission"
# Empty, it keeps the installation from ever calling Prolific.
PROLIFIC_API_URL = os.environ.get("PROLIFIC_API_URL", "https://api.prolific.com").rstrip("/")
LANGUAGE_MODELS = environment.language_models()

INSTALLED_APPS = [
    "standpoint",
    "frontend",
    "studies",
    "accounts",
    "surveys",
    "crowd",
    "agreement",
    "gold",
    "planning",
    "classifiers",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "standpoint.web.middleware.ContentPolicy",
    "django.middleware.security.SecurityMiddleware",
    "standpoint.web.middleware.StaticFiles",
    "standpoint.web.middleware.log_requests",
    "standpoint.web.middleware.Unstored",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "standpoint.web.middleware.Common",
    "standpoint.web.request_limits.RequestLimits",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "accounts.audit.middleware.AuditLog",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "standpoint.web.middleware.RefusalPages",
]
ROOT_URLCONF = "standpoint.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "classifiers.templatetags.evaluation",
                "crowd.templatetags.crowd",
                "planning.templatetags.planning",
                "studies.templatetags.layout",
                "studies.templatetags.researcher",
            ],
        },
    }
]
FORM_RENDERER = "studies.web.forms.Renderer"
TIME_ZONE = "UTC"
USE_I18N = False

_public = environment.public_address()
PUBLIC_URL = _public.geturl()
FORCE_SCRIPT_NAME = _public.path or None
# Without a public address, people reach the server by whatever name the listening address has.
ALLOWED_HOSTS = [_public.hostname, "localhost", "127.0.0.1", "[::1]"] if _public.hostname else ["*"]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
SECURE_HSTS_SECONDS = 180 * 86_400 if SECURE_SSL_REDIRECT else 0
# Both would bind every host under the same name to HTTPS, which is for the name's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_public.path}/"
SESSION_COOKIE_NAME = "standpoint_session"
CSRF_COOKIE_NAME = "standpoint_csrf"

STATIC_URL = f"{_public.path}/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

CSRF_FAILURE_VIEW = "standpoint.web.error_pages.csrf_failure"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.ResearcherToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["studies.web.api.parsers.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "studies.web.api.defaults.RouteDecides",
    "DEFAULT_PAGINATION_CLASS": "studies.web.api.defaults.Pages",
    "DEFAULT_SCHEMA_CLASS": "studies.web.api.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_THROTTLE_CLASSES": ["studies.web.api.defaults.CallerThrottle"],
    "DEFAULT_THROTTLE_RATES": {
        "join": environment.rate("STANDPOINT_JOINS_PER_MINUTE", 1200),
        "caller": environment.rate("STANDPOINT_REQUESTS_PER_MINUTE", 12_000),
    },
    "NUM_PROXIES": 1 if PUBLIC_URL else 0,
    "EXCEPTION_HANDLER": "studies.web.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Standpoint API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {
        "deepLinking": True,
        "defaultModelsExpandDepth": -1,
        "docExpansion": "none",
        "filter": True,
        "validatorUrl": None,
    },
    # These come first, in the order of a study's life.
    "TAGS": [
        {"name": name} for name in ("studies", "rounds", "jobs", "work", "reports", "releases", "models")
    ],
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "standpoint.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "standpoint": {"level": environment.log_level()},
        "studies": {"level": environment.log_level()},
    },
}
