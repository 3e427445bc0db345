"""Reading HTML."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeAlias

import requests
from django import forms
from django.utils.translation import gettext as _
from lxml import etree
from lxml.cssselect import CSSSelector, SelectorError
from w3lib.encoding import html_to_unicode

Element: TypeAlias = etree._Element
_BLOCKS = {"p", "div", "br", "li", "tr", "pre", "blockquote", "aside", "h1", "h2", "h3", "h4"}
_UNREAD = {"script", "style", "template", "noscript"}
# Old boards leave tags open, which nests them past the parser's default depth.
_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)


def parse(html: str) -> Element:
    # As bytes, because lxml refuses a string that declares an encoding, as XHTML pages do.
    root = etree.fromstring(html.encode(errors="replace") or b" ", _PARSER)
    return etree.Element("html") if root is None else root


def page_of(response: requests.Response) -> Element:
    return parse(html_to_unicode(response.headers.get("Content-Type"), response.content)[1])


@lru_cache(maxsize=256)
def compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


class SelectorField(forms.CharField):
    def __init__(self, label: Any, initial: str = "") -> None:
        super().__init__(max_length=500, label=label, initial=initial)

    def validate(self, value: str) -> None:
        try:
            compiled(value or "*")
        except (SelectorError, etree.XPathError, ValueError, RecursionError):
            raise forms.ValidationError(_("This is not a valid CSS selector.")) from None


def select(element: Element, selector: str) -> list[Element]:
    return compiled(selector)(element) if selector else []


def first(element: Element, selector: str) -> Element | None:
    return next(iter(select(element, selector)), None)


def text_of(element: Element | None, without: str = "") -> str:
    """The text as a reader sees it, a line for each block, less what `without` selects."""
    if element is None:
        return ""
    pieces = _pieces(element, set(select(element, without)) - {element})
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines))


def plain_text(html: str, without: str = "") -> str:
    return text_of(parse(html), without)


def _pieces(root: Element, left_out: set[Element]) -> Iterator[str]:
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        yield "\n" if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else ""
        if event == "end":
            yield "" if element is root else (element.tail or "").replace("\n", " ")
        elif element.tag in _UNREAD or element in left_out:
            walk.skip_subtree()
        elif element.tag == "img" and re.search("emoji|smil", element.get("class", "")):
            yield element.get("alt", "")
        else:
            yield (element.text or "").replace("\n", " ")
