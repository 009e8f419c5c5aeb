"""Django's settings for the service. There is no settings file: `serve` is told all it needs."""

from typing import Any
from urllib.parse import urlsplit

from autograder.gradebook import schema_settings

LINK_DAYS = 30

_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
_VALIDATORS = ("MinimumLengthValidator", "CommonPasswordValidator")


def web_settings(url: str | None, *, is_loopback: bool) -> dict[str, Any]:
    public = urlsplit(url or "")
    is_secure = public.scheme == "https"
    hosts = [*_LOOPBACK, public.hostname] if url else _LOOPBACK if is_loopback else ["*"]
    return {
        "INSTALLED_APPS": [
            *schema_settings.INSTALLED_APPS,
            *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "messages")),
        ],
        # We have roles, so their tables of groups and permissions are not needed.
        "MIGRATION_MODULES": {"auth": None, "contenttypes": None},
        "AUTH_USER_MODEL": "gradebook.Person",
        "AUTH_PASSWORD_VALIDATORS": [
            {"NAME": f"django.contrib.auth.password_validation.{name}"} for name in _VALIDATORS
        ],
        "PASSWORD_RESET_TIMEOUT": LINK_DAYS * 24 * 60 * 60,
        "LOGIN_URL": "sign-in",
        "LOGIN_REDIRECT_URL": "home",
        "LOGOUT_REDIRECT_URL": "sign-in",
        "ROOT_URLCONF": "autograder.web.urls",
        "MIDDLEWARE": [
            "django.middleware.security.SecurityMiddleware",
            "autograder.web.guards.with_policy",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "autograder.web.guards.capping_uploads",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        "MESSAGE_STORAGE": "django.contrib.messages.storage.session.SessionStorage",
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.jinja2.Jinja2",
                "OPTIONS": {"environment": "autograder.web.rendering.environment"},
            }
        ],
        "DATA_UPLOAD_MAX_NUMBER_FILES": 5000,
        "ALLOWED_HOSTS": hosts,
        "CSRF_TRUSTED_ORIGINS": [f"{public.scheme}://{public.netloc}"] if url else [],
        "CSRF_FAILURE_VIEW": "autograder.web.rendering.stale_form",
        # Cookies are shared among the ports of one host, where Jupyter or another course may run.
        "SESSION_COOKIE_NAME": "autograder-session",
        "CSRF_COOKIE_NAME": "autograder-csrf",
        "SESSION_COOKIE_SECURE": is_secure,
        "CSRF_COOKIE_SECURE": is_secure,
        "SESSION_COOKIE_AGE": 150 * 24 * 60 * 60,
        "SECURE_HSTS_SECONDS": 365 * 24 * 60 * 60 if is_secure else 0,
        "LOGGING": {
            "version": 1,
            "disable_existing_loggers": False,
            "handlers": {"errors": {"class": "logging.StreamHandler", "level": "ERROR"}},
            "root": {"handlers": ["errors"]},
        },
    }
