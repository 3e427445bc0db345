"""What every page gets on its way out."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from mutirao.errors import UserError
from mutirao.pages import problem

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
MAX_VISITOR_BODY_BYTES = 4 * 1024**2


class PageMiddleware(GZipMiddleware):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Refuse an oversized body before Django spools it to disk to look for a CSRF token."""
        length = request.META.get("CONTENT_LENGTH") or "0"
        takes_files = request.path.startswith("/console/")
        limit = settings.MAX_UPLOAD_BYTES if takes_files else MAX_VISITOR_BODY_BYTES
        if length.isdecimal() and int(length) > limit:
            error = UserError("This request is over the limit of %(size)s MB.", size=limit >> 20)
            error.status = 413
            return problem(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return problem(request, error) if isinstance(error, UserError) else None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> Any:
        # Downloads stay as they are, or their byte ranges would be wrong.
        if response.streaming or not response.get("Content-Type", "").startswith("text/html"):
            return response
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "private, no-cache")
        return super().process_response(request, response)
