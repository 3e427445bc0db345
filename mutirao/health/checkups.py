"""What each app's `checkup.py` offers to `mutirao doctor` and to Prometheus.

It may define `faults()`, which recounts and yields a sentence for each thing that is wrong,
`repair()`, which derives the tallies again, and `gauges()`, which must be quick.
"""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from django.apps import apps
from django.utils.module_loading import module_has_submodule


class Gauge(NamedTuple):
    name: str
    help: str
    value: float
    labels: Mapping[str, str] = {}


def offered(function: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Each app that defines this function, with it."""
    for app in apps.get_app_configs():
        if module_has_submodule(app.module, "checkup"):
            module = import_module(f"{app.name}.checkup")
            if hasattr(module, function):
                yield app.label, getattr(module, function)
