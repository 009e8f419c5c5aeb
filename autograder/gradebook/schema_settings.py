"""What Django needs to know the tables: for `makemigrations`, for mypy, and for `connect`."""

INSTALLED_APPS = ["autograder.gradebook", "django.contrib.sessions"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"
