"""Discovery of all concrete `Route` subclasses."""

import inspect

from maxiyatzy.pages.core.route import Route
from maxiyatzy.webapp.phone import invitation  # noqa: F401 (its route is the only one outside the table)


def find_route_classes():
    route_classes = [Route]
    for route_class in route_classes:
        route_classes += route_class.__subclasses__()
    return {
        route_class
        for route_class in route_classes
        if not inspect.isabstract(route_class) and route_class.__module__.startswith("maxiyatzy")
    }
