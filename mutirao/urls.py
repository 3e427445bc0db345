"""Every address of the site. The only module of this package that knows the apps."""

from importlib import import_module
from importlib.util import find_spec

from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularJSONAPIView

from annotation.pages.joining import home
from mutirao import console
from mutirao.access import for_anyone

APPS = [
    "mutirao.accounts",
    "mutirao.jobs",
    "annotation",
    "corpus",
    "collectors",
    "releases",
    "training",
]


def _modules(name: str) -> list[str]:
    return [f"{app}.{name}" for app in APPS if find_spec(f"{app}.{name}")]


urlpatterns = [
    *[path("api/v1/", include(module)) for module in _modules("api_urls")],
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    *[path("", include(module)) for module in _modules("urls")],
    path("", home, name="home"),
    path("language/", for_anyone(set_language), name="set_language"),
    path(
        "console/",
        console.overview,
        {"makers": [import_module(module).panel for module in _modules("console")]},
        name="console",
    ),
]

handler400 = "mutirao.pages.bad_request"
handler403 = "mutirao.pages.forbidden"
handler404 = "mutirao.pages.not_found"
handler500 = "mutirao.pages.server_error"
