"""Joining a campaign, its consent text and its questionnaire, for other programs' screens."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.actions import volunteers
from annotation.consent import questionnaire, texts
from annotation.models import Campaign, Volunteer
from annotation.views.volunteer.cookies import claim_of, remember_visitor
from annotation.voting.tokens import token_for
from mutirao.errors import Conflict, Unidentified
from mutirao.web.limits import client_address
from mutirao.web.sessionless import SessionlessView

# These views read the token themselves, so the schema must be told of it.
WITH_TOKEN: Any = [{"volunteerToken": []}]


def _language_field() -> serializers.ChoiceField:
    return serializers.ChoiceField(
        texts.LANGUAGES, required=False, help_text="Which wording the person read."
    )


class JoinRequest(serializers.Serializer):
    consent = serializers.BooleanField(help_text="The person is an adult and has consented.")
    consent_version = serializers.IntegerField(
        required=False, help_text="The version that they read. Any but the current is refused."
    )
    language = _language_field()
    invite = serializers.CharField(default="", allow_blank=True, allow_null=True, max_length=500)
    participant_id = serializers.CharField(
        default="", allow_blank=True, max_length=64, help_text="Their id on Prolific."
    )


class JoinResponse(serializers.Serializer):
    token = serializers.CharField(help_text="Send it as `Authorization: Bearer`.")
    consent_version = serializers.IntegerField(help_text="The version recorded as accepted.")


class ConsentResponse(serializers.Serializer):
    version = serializers.IntegerField()
    pt = serializers.CharField(help_text="Markdown.")
    en = serializers.CharField(help_text="Markdown, or empty.")


class AcceptanceRequest(serializers.Serializer):
    version = serializers.IntegerField(help_text="The version that the person read and accepts.")
    language = _language_field()


class Question(serializers.Serializer):
    text = serializers.CharField()
    answers = serializers.ListField(child=serializers.CharField())


class QuestionnaireResponse(serializers.Serializer):
    questions = Question(many=True, help_text="None once this volunteer has been asked.")


class ProfileRequest(serializers.Serializer):
    answers = serializers.DictField(
        child=serializers.CharField(), help_text="By the question's text. Any may be left out."
    )


def volunteer_with_token(request: Request, slug: str) -> Volunteer:
    claim = claim_of(request, slug)
    known = Volunteer.objects.filter(campaign__slug=slug).select_related("user")
    if claim and (volunteer := known.filter(handle=claim.handle).first()):
        user = volunteer.user
        if claim.holds(user.password if user and user.is_active else None):
            return volunteer
    raise Unidentified("Join this campaign first, through its invitation link.")


class JoinView(SessionlessView):
    body = JoinRequest()

    @extend_schema(request=JoinRequest, responses=JoinResponse, tags=["voting"])
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Become a volunteer of this campaign."""
        data = self.body.run_validation(request.data)
        volunteer = volunteers.join(
            get_object_or_404(Campaign, slug=slug),
            **data | {"invite": data["invite"] or ""},
            address=client_address(request),
        )
        token, version = token_for(volunteer.handle), volunteer.consent_version
        return remember_visitor(
            JsonResponse({"token": token, "consent_version": version}), volunteer
        )


class ConsentView(SessionlessView):
    @extend_schema(
        parameters=[OpenApiParameter("invite", description="For someone who has not joined yet.")],
        responses=ConsentResponse,
        tags=["voting"],
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The current consent text."""
        campaign = get_object_or_404(Campaign, slug=slug)
        invite = request.query_params.get("invite", "")
        if not (campaign.is_public or volunteers.link_named(campaign, invite)):
            volunteer_with_token(request, slug)
        return JsonResponse(ConsentResponse(texts.current_text(campaign)).data)

    @extend_schema(
        request=AcceptanceRequest, responses={204: None}, auth=WITH_TOKEN, tags=["voting"]
    )
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Accept a new version, with the volunteer's token."""
        volunteer = volunteer_with_token(request, slug)
        data = AcceptanceRequest().run_validation(request.data)
        texts.accept(volunteer, version=data["version"], language=data.get("language", ""))
        return HttpResponse(status=204)


class QuestionnaireView(SessionlessView):
    @extend_schema(responses=QuestionnaireResponse, auth=WITH_TOKEN, tags=["voting"])
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The optional questions about the volunteer."""
        asked = questionnaire.waiting_for(volunteer_with_token(request, slug))
        return JsonResponse({"questions": asked.questions if asked else []})

    @extend_schema(request=ProfileRequest, responses={204: None}, auth=WITH_TOKEN, tags=["voting"])
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Answer them, once."""
        volunteer = volunteer_with_token(request, slug)
        chosen = ProfileRequest().run_validation(request.data)["answers"]
        if not (asked := questionnaire.waiting_for(volunteer)):
            raise Conflict("No questionnaire is waiting for this volunteer.")
        places = questionnaire.places_of(asked.questions, chosen)
        questionnaire.answer(volunteer, asked.questions, places)
        return HttpResponse(status=204)
