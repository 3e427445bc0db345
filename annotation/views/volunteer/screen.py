"""The voting screen. Its script talks to the API; without one, its form posts here."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import orjson
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotation.api import MAX_ID
from annotation.models import Report, Volunteer
from annotation.practice import EXAMPLES
from annotation.protocols import WORDS, Protocol
from annotation.views.volunteer import questions
from annotation.views.volunteer.cookies import has_older_guide
from annotation.views.volunteer.identity import voting_page
from annotation.voting.admission import as_voter
from annotation.voting.cards import card_data
from annotation.voting.rows import Card
from annotation.voting.selection import LOAN_SECONDS
from annotation.voting.voter import Voter
from mutirao.errors import UserError
from mutirao.web.access import for_anyone
from mutirao.web.limits import client_address, network_hash
from mutirao.web.middleware import CONTENT_SECURITY_POLICY

# The next one is already there; the first vote brings more.
FIRST_CARDS = 3
SPARES = 20
# Spares come in the page as far as this, so that it stays light. The script fetches the rest.
SPARE_CHARACTERS = 2000
BREAK_EVERY = 50


class ChoiceForm(forms.Form):
    item = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    undo = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    label = forms.CharField(required=False)
    report = forms.ChoiceField(choices=Report.Why.choices, required=False)
    given = forms.CharField(required=False)

    def clean_given(self) -> dict[str, Any]:
        """The comment's answers so far, by question and in the order that they were given."""
        try:
            return dict(orjson.loads(self.cleaned_data["given"] or "{}").items())
        except (orjson.JSONDecodeError, AttributeError) as error:
            raise forms.ValidationError("misshapen") from error


@voting_page
def screen(request: HttpRequest, volunteer: Volunteer) -> HttpResponse:
    with as_voter(volunteer.campaign.slug, volunteer.handle) as voter:
        if request.method == "POST":
            outcome = _act(request, voter)
        else:
            outcome = _context(request, voter, *_cards(request, voter))
    if isinstance(outcome, HttpResponse):
        return outcome
    return render(request, "annotation/screen.html", outcome | {"volunteer": volunteer})


def preview(request: HttpRequest, protocol: Protocol) -> HttpResponse:
    """The screen on made-up comments, for a frame in the console. It sends and stores nothing."""
    cards = [Card(number, example.text, "", "") for number, example in enumerate(EXAMPLES, 1)]
    context = _asking(request, protocol, cards)
    context["setup"] |= {"preview": True, "count": 0}
    response = render(request, "annotation/screen.html", context)
    response["X-Frame-Options"] = "SAMEORIGIN"
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.replace(
        "frame-ancestors 'none'", "frame-ancestors 'self'"
    )
    return response


@for_anyone
@never_cache
def worker(request: HttpRequest, slug: str) -> HttpResponse:
    """A service worker may only answer for the addresses beside its own."""
    return render(request, "annotation/worker.js", content_type="text/javascript")


def _cards(request: HttpRequest, voter: Voter) -> tuple[list[Card], list[Card]]:
    cards = voter.resume(FIRST_CARDS)
    # After an undo, one particular item is wanted.
    if (wanted := request.GET.get("item", "")).isdecimal() and len(wanted) < 19:
        cards = [*voter.unanswered(int(wanted)), *(c for c in cards if c.id != int(wanted))]
    # Only the plain form adds a query, and it has no use for spares.
    return cards, [] if request.GET else voter.put_by(SPARES)


def _asking(request: HttpRequest, protocol: Protocol, cards: Sequence[Card]) -> dict[str, Any]:
    data = [card_data(card, protocol) for card in cards]
    return {
        **questions.context_of(protocol, request.POST),
        "card": data[0] if data else None,
        "reasons": Report.Why.choices,
        "setup": {**questions.setup_of(protocol), "cards": data, "breakEvery": BREAK_EVERY},
    }


def _context(
    request: HttpRequest, voter: Voter, cards: Sequence[Card], spares: Sequence[Card] = ()
) -> dict[str, Any]:
    campaign, count, left = voter.locked.campaign, voter.volunteer.answers, voter.quota_left
    sizes = accumulate(len(card.text + card.title + card.parent_text) for card in spares)
    fitting = spares[: sum(size <= SPARE_CHARACTERS for size in sizes)]
    ending = "paused" if campaign.is_paused else "finished" if left == 0 else "done"
    context = _asking(request, campaign.protocol, cards)
    context["setup"] |= {
        "spares": [card_data(card, campaign.protocol) for card in fitting],
        "spareCount": SPARES,
        "short": len(fitting) < len(spares),
        "ending": None if cards else ending,
        "count": count,
        "limit": None if left is None else count + left,
        "loanSeconds": LOAN_SECONDS,
        "version": campaign.screen_version,
        "worker": reverse("annotation:worker", args=[campaign.slug]),
        # For the copy that the page keeps of itself.
        "headers": {
            "Content-Type": "text/html; charset=utf-8",
            "Content-Security-Policy": CONTENT_SECURITY_POLICY,
            "Volunteer": str(voter.volunteer.id),
        },
    }
    last = request.GET.get("last", "")
    return context | {
        "campaign": campaign,
        "last": last if last.isdecimal() else "",
        "guide_changed": has_older_guide(request, campaign),
        "suggests_break": "voted" in request.GET and count % BREAK_EVERY == 0,
    }


def _act(request: HttpRequest, voter: Voter) -> HttpResponse | dict[str, Any]:
    """Do what the form says and go on to the next comment, or give the next question's page."""
    form = ChoiceForm(request.POST)
    if not form.is_valid() or not (form.cleaned_data["item"] or form.cleaned_data["undo"]):
        raise UserError("This form has expired, or cookies are off. Go back, reload and try again.")
    item, undo, label, why, given = form.cleaned_data.values()
    protocol = voter.locked.campaign.protocol

    def go_on(**query: object) -> HttpResponse:
        slug = voter.locked.campaign.slug
        return redirect(reverse("annotation:screen", args=[slug], query=query))

    if undo:
        voter.undo(undo)
        return go_on(item=undo)
    if why:
        voter.report(item, why)
        return go_on(last=item, reported=1)
    if label:
        given = {protocol.first.key: label}
    elif protocol.first.key not in given:
        voter.skip(item)
        return go_on(last=item)
    elif "back" in request.POST:
        given.popitem()
    elif asked := protocol.next_step(given):
        given[asked.key] = questions.posted_answer(asked, request.POST)

    if protocol.first.key not in given:
        return go_on(item=item)
    if step := protocol.next_step(given):
        if not (cards := voter.unanswered(item)):
            return go_on()
        pieces = questions.pieces_of(cards[0].text) if step.type == WORDS else None
        asking = {"step": step, "given": orjson.dumps(given).decode(), "pieces": pieces}
        return _context(request, voter, cards) | asking
    notes = {note.key: questions.posted_answer(note, request.POST) for note in protocol.open_notes}
    network = network_hash(client_address(request))
    voter.vote(item, given[protocol.first.key], answers=given | notes, network=network)
    return go_on(last=item, voted=1)
