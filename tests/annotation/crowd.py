"""Builds campaigns and casts votes through the product's own actions."""

from django.test import override_settings

from annotation.actions import volunteers
from annotation.actions.campaigns import create_campaign
from annotation.voting.admission import as_voter
from annotation.voting.tokens import token_for
from corpus.actions import storage
from corpus.records import Record


def fill_source(name, comments):
    """`comments` is a count, or a list of texts or records."""
    if isinstance(comments, int):
        comments = [f"comentário {number} de {name}" for number in range(comments)]
    source = storage.source_named(name)
    records = [Record(c) if isinstance(c, str) else c for c in comments]
    for start in range(0, len(records), storage.BATCH):
        storage.store(source, storage.prepare(source, records[start : start + storage.BATCH]))
    source.refresh_from_db()
    return source


def make_campaign(comments=10, slug="teste", **fields):
    fields = {"is_public": True} | fields
    return create_campaign(slug, sources=[fill_source(slug, comments)], **fields)


class Person:
    def __init__(self, campaign, invite=""):
        self.slug = campaign.slug
        self.volunteer = volunteers.join(campaign, consent=True, invite=invite, address="127.0.0.1")
        self.handle = self.volunteer.handle
        self.token = token_for(self.handle)

    def __getattr__(self, action):
        """`resume`, `lend`, `vote`, `undo`, `skip` and `report`, each in a request of its own."""

        def act(*arguments, **options):
            with override_settings(RATE_LIMITS=False), as_voter(self.slug, self.handle) as voter:
                return getattr(voter, action)(*arguments, **options)

        return act

    def vote_next(self, label, **options):
        """Votes on the next item and returns it. `label` may be a function of the text."""
        for card in self.resume(1):
            self.vote(card.id, label(card.text) if callable(label) else label, **options)
            return card
        return None

    def vote_all(self, label, **options):
        return list(iter(lambda: self.vote_next(label, **options), None))


def decide_all(campaign, label="clean"):
    """Three people vote alike on everything."""
    people = [Person(campaign) for _ in range(3)]
    for person in people:
        person.vote_all(label)
    return people
