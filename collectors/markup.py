"""Reading HTML."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import lxml.html
import requests
from django import forms
from django.utils.translation import gettext as _
from lxml.cssselect import CSSSelector, SelectorError
from lxml.etree import ParserError, XPathError, iterwalk
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

_BLOCKS = {"p", "div", "br", "li", "tr", "pre", "blockquote", "aside", "h1", "h2", "h3", "h4"}
_UNREAD = {"script", "style", "template", "noscript"}
_SPACES = re.compile(r"\s+")


def parse(html: str) -> HtmlElement:
    # As bytes, because lxml refuses a string that declares an encoding, as XHTML pages do.
    # Old boards leave tags open, which nests them past the parser's default depth.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    try:
        return lxml.html.document_fromstring(html.encode(errors="replace"), parser)
    except ParserError:  # it has no elements
        return lxml.html.Element("html")


def page_of(response: requests.Response) -> HtmlElement:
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
        except (SelectorError, XPathError, ValueError, RecursionError):
            raise forms.ValidationError(_("This is not a valid CSS selector.")) from None


def select(element: HtmlElement, selector: str) -> list[HtmlElement]:
    return compiled(selector)(element) if selector else []


def first(element: HtmlElement, selector: str) -> HtmlElement | None:
    return next(iter(select(element, selector)), None)


def text_of(element: HtmlElement | None, without: str = "") -> str:
    """The text as a reader sees it, a line for each block, less what `without` selects."""
    if element is None:
        return ""
    pieces = _pieces(element, set(select(element, without)) - {element})
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines))


def plain_text(html: str, without: str = "") -> str:
    return text_of(parse(html), without)


def _pieces(root: HtmlElement, left_out: set[HtmlElement]) -> Iterator[str]:
    walk = iterwalk(root, events=("start", "end"))
    for event, element in walk:
        yield "\n" if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else ""
        if event == "end":
            yield "" if element is root else _SPACES.sub(" ", element.tail or "")
        elif element.tag in _UNREAD or element in left_out:
            walk.skip_subtree()
        elif element.tag == "img" and re.search("emoji|smil", element.get("class", "")):
            yield element.get("alt", "")
        else:
            yield _SPACES.sub(" ", element.text or "")
