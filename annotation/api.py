"""The voting API.

Browsers call it with their cookie. Only JSON bodies are parsed and no other origin is allowed, so
another site cannot vote in their name.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.http import HttpResponse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiParameter, extend_schema
from orjson import dumps
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from annotation.models import Report
from annotation.protocols.answers import MAX_SPANS
from annotation.views.volunteer.cookies import claim_of
from annotation.voting.admission import Visit, not_identified
from annotation.voting.cards import card_data
from annotation.voting.rows import Card
from annotation.voting.spares import MAX_SPARES
from annotation.voting.tokens import Claim
from annotation.voting.voter import MAX_LOANS, Voter
from corpus.models import Kind
from mutirao.web.limits import client_address, network_hash
from mutirao.web.sessionless import SessionlessView

MAX_ID = 2**63 - 1
Result = TypeVar("Result")


def _count(most: int, about: str) -> serializers.IntegerField:
    return serializers.IntegerField(default=0, min_value=0, max_value=most, help_text=about)


class NextRequest(serializers.Serializer):
    count = serializers.IntegerField(default=1, min_value=1, max_value=MAX_LOANS)
    spares = _count(MAX_SPARES, "How many items to put by for a time without a connection.")


class SkipRequest(serializers.Serializer):
    item = serializers.IntegerField(min_value=0, max_value=MAX_ID)
    next = _count(MAX_LOANS, "How many more items to lend.")
    key = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=200,
        help_text="Unique to this action, so that a replay cannot revive it once undone.",
    )
    holding = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_ID),
        default=list,
        max_length=MAX_LOANS,
        help_text="The other items in hand. The reply says which of them are withdrawn.",
    )


class ReportRequest(SkipRequest):
    why = serializers.ChoiceField(Report.Why.values)


class VoteRequest(SkipRequest):
    label = serializers.CharField(max_length=40)  # type: ignore[assignment]
    answers = serializers.DictField(
        required=False,
        help_text="The follow-ups, by question: a key, a list of keys, spans or a note.",
    )
    age = serializers.FloatField(
        required=False, min_value=0, help_text="How many seconds ago it was answered."
    )
    length = serializers.IntegerField(
        required=False,
        help_text="Of the text as shown. If it has changed since, marked words are left out.",
    )
    kinds = serializers.ListField(
        child=serializers.ChoiceField(Kind.values), default=list, max_length=len(Kind)
    )
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        default=list,
        max_length=MAX_SPANS,
        help_text="[start, end] pairs, counted in Unicode code points.",
    )


class ItemContext(serializers.Serializer):
    title = serializers.CharField()
    parent = serializers.CharField()  # type: ignore[assignment]


class LentItem(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()
    context = ItemContext()  # type: ignore[assignment]
    words = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        required=False,
        help_text="Where the campaign asks for offending words: the [start, end] of each word.",
    )


class ItemsResponse(serializers.Serializer):
    items = LentItem(many=True)
    spares = LentItem(many=True, required=False)
    withdrawn = serializers.ListField(child=serializers.IntegerField(), required=False)
    paused = serializers.BooleanField(required=False)
    finished = serializers.BooleanField(required=False, help_text="The quota has been reached.")


class VolunteerScheme(OpenApiAuthenticationExtension):
    target_class = "annotation.api.VolunteerToken"
    name = "volunteerToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "The token from `join`."}


class VolunteerToken:
    """Checks only the signature. The voter finds the volunteer as it takes the lock."""

    def authenticate(self, request: Request) -> tuple[None, Claim]:
        slug = request.parser_context["kwargs"]["slug"]
        if not (claim := claim_of(request._request, slug)):
            raise not_identified(_expected(request))
        return None, claim

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class VoterView(SessionlessView):
    authentication_classes = [VolunteerToken]  # type: ignore[list-item]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The answer is always JSON, so no time goes into reading the Accept header."""
        return JSONRenderer(), JSONRenderer.media_type


def _expected(request: Request) -> str:
    """A page names its volunteer, since the browser may change hands while it is open."""
    return str(request._request.META.get("HTTP_VOLUNTEER", ""))


def _visit(request: Request, slug: str, act: Callable[[Voter], Result], **more: Any) -> Result:
    return Visit(slug, cast(Claim, request.auth), act, expected=_expected(request), **more).make()


def _reply(voter: Voter, cards: list[Card], **more: Any) -> HttpResponse:
    campaign = voter.locked.campaign
    more |= {"paused": campaign.is_paused, "finished": voter.quota_left == 0}
    data = {"items": [card_data(card, campaign.protocol) for card in cards]}
    data.update((name, value) for name, value in more.items() if value)
    response = HttpResponse(dumps(data), content_type="application/json")
    response["Answers-Given"] = voter.volunteer.answers
    response["Screen-Version"] = campaign.screen_version
    return response


def _act(
    request: Request, slug: str, action: Callable[..., None], data: dict[str, Any]
) -> HttpResponse:
    """Do something with an item, and lend more."""
    item, more, holding = data.pop("item"), data.pop("next"), data.pop("holding")

    def act(voter: Voter) -> tuple[Voter, list[Card]]:
        action(voter, item, **data)
        return voter, voter.lend(more)

    voter, cards = _visit(request, slug, act, item=item, lists_held=bool(holding))
    withdrawn = [each for each in holding if each not in voter.volunteer.held]
    return _reply(voter, cards, withdrawn=withdrawn)


# Each view keeps one serializer: building its fields costs more than the whole vote's SQL.


class NextView(VoterView):
    body = NextRequest()

    @extend_schema(request=NextRequest, responses=ItemsResponse, tags=["voting"])
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Get items to vote on: those already held first. None means that all is done."""
        data = self.body.run_validation(request.data)
        voter, cards, spares = _visit(
            request, slug, lambda v: (v, v.resume(data["count"]), v.put_by(data["spares"]))
        )
        protocol = voter.locked.campaign.protocol
        return _reply(voter, cards, spares=[card_data(card, protocol) for card in spares])


class VotesView(VoterView):
    body = VoteRequest()

    @extend_schema(request=VoteRequest, responses=ItemsResponse, tags=["voting"])
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Vote on a lent item. Sending it again is harmless."""
        data = self.body.run_validation(request.data)
        data["network"] = network_hash(client_address(request._request))
        return _act(request, slug, Voter.vote, data)


class UndoView(VoterView):
    @extend_schema(
        parameters=[OpenApiParameter("key", description="Undo only the action with this key.")],
        responses={204: None},
        tags=["voting"],
    )
    def delete(self, request: Request, slug: str, item: int) -> HttpResponse:
        """Take back one's own vote, skip or report. The item is lent again."""
        key = request.query_params.get("key", "")
        _visit(request, slug, lambda voter: voter.undo(min(item, MAX_ID), key=key))
        return HttpResponse(status=204)


class SkipsView(VoterView):
    body = SkipRequest()

    @extend_schema(request=SkipRequest, responses=ItemsResponse, tags=["voting"])
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Give an item up. It is not lent again."""
        return _act(request, slug, Voter.skip, self.body.run_validation(request.data))


class ReportsView(VoterView):
    body = ReportRequest()

    @extend_schema(request=ReportRequest, responses=ItemsResponse, tags=["voting"])
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Report an item. Nobody is shown it until an admin has looked."""
        return _act(request, slug, Voter.report, self.body.run_validation(request.data))
