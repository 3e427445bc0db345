"""Numbers in the reader's language. Loaded in every template."""

from django import template
from django.utils.formats import number_format

register = template.Library()


@register.filter
def number(value: float | None, decimals: int = 0) -> str:
    if value is None or isinstance(value, str):
        return "–"
    return number_format(round(value, decimals), decimals, force_grouping=True)


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    if share is None or isinstance(share, str):
        return "–"
    return f"{number(share * 100, decimals)}%"
