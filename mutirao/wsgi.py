"""The web application, for any WSGI server."""

import os

import django
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mutirao.settings")
django.setup()

from mutirao import installation  # noqa: E402

installation.prepare()
installation.gather_static_files()
# Load the views once, before the server forks; a connection must not cross the fork.
_ = get_resolver().url_patterns
connections.close_all()

application = WSGIHandler()
