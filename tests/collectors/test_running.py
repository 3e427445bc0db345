"""What the job does for every collector."""

import pytest
from django.core.management import CommandError

from collectors.models import Collection
from corpus.models import Comment
from mutirao.jobs.actions import retry
from mutirao.jobs.models import Job, Status
from mutirao.jobs.work import Stopped, Work
from tests.collectors import fakes
from tests.collectors.server import Answer
from tests.collectors.test_contract import expected, launch, stored

BROKEN = [Answer(b"", 500)] * 4


def test_a_page_that_keeps_failing_is_left_for_the_next_run(play, collect):
    fake = play(fakes.WordPress())
    fake.faults[2] = list(BROKEN)
    report = collect("wordpress", fake.target)
    assert (report["added"], report["skipped"], report["complete"]) == (5, 1, False)
    assert collect("wordpress", fake.target, "--only-new")["complete"]
    assert stored() == expected(fake)


@pytest.mark.parametrize("answer", [Answer(b"", 404), Answer("<p>Manutenção"), Answer({"a": 1})])
def test_a_page_that_will_not_get_better_is_not_retried(play, collect, answer):
    fake = play(fakes.WordPress())
    fake.faults[2] = [answer]
    report = collect("wordpress", fake.target)
    assert (report["added"], report["skipped"], fake.served) == (5, 1, [0, 1, 2, 3])


def test_an_outage_fails_the_job_and_trying_again_loses_nothing(play, admin, run_jobs):
    fake = play(fakes.WordPress())
    fake.faults = {page: list(BROKEN) for page in (1, 2, 3)}
    launch(fake, admin)
    while (job := run_jobs()[0]).status == Status.WAITING:
        pass
    assert (job.status, "status 500" in job.error) == (Status.FAILED, True)
    retry(job)
    assert run_jobs()[0].result["added"] == 7


@pytest.mark.parametrize("service", [fakes.YouTube, fakes.WordPress, fakes.Discourse, fakes.Forum])
def test_runs_that_stop_at_their_limit_leave_no_gap(play, collect, service):
    fake = play(service())
    runs = [collect(fake.kind, fake.target, "--limit", 2, "--only-new") for _ in range(5)]
    assert [run["added"] for run in runs] == [2, 2, 2, 1, 0]
    assert stored() == expected(fake)


def test_rows_and_cursor_are_saved_together(play, admin, run_jobs, monkeypatch):
    fake = play(fakes.YouTube())
    save = Work.save_checkpoint

    def die_at_the_second_page(work, checkpoint):
        if checkpoint["added"] > 2:
            raise Stopped
        save(work, checkpoint)

    launch(fake, admin)
    with monkeypatch.context() as patch:
        patch.setattr(Work, "save_checkpoint", die_at_the_second_page)
        run_jobs()
    assert Comment.objects.count() == 2
    assert Collection.objects.get().pending[0]["token"] == "1"
    Job.objects.update(status=Status.WAITING)
    result = run_jobs()[0].result
    assert (result["added"], result["duplicates"]) == (7, 0)


def test_unstorable_characters_do_not_end_the_job(play, collect):
    fake = play(fakes.Facebook())
    odd = "a\0\ud83d \\u0000"
    posts = [{"id": f"10_{number}", "message": odd} for number in (1, 2)]
    comments = [{"id": "1_1", "message": odd}, {"id": "1_2", "message": odd, "from": {"id": odd}}]
    fake.server.answer = lambda request: {"data": posts if "posts" in request.path else comments}
    assert collect("facebook", "prefeitura")["added"] == 2


def test_the_period_includes_both_its_days(play, collect):
    fake = play(fakes.YouTube())
    days = [f"{fakes.date(number):%Y-%m-%d}" for number in (5, 6)]
    collect("youtube", fake.target, "--since", days[0], "--until", days[1])
    assert set(stored()) == {"5", "6"}
    assert fake.served == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["youtube", "praça"], "MUTIRAO_YOUTUBE_KEY"),
        (["forum", "ftp://example.org"], "web address"),
        (["forum", "http://[x"], "web address"),
        (["forum", "example.org", "--set", "post=>>"], "post: This is not a valid CSS"),
        (["forum", "example.org", "--set", "posts=p"], "no setting named posts"),
        (["wordpress", "example.org", "--limit", "0"], "limit"),
        (["wordpress", "example.org", "--since", "2024-02-02", "--until", "2024-01-01"], "first"),
        (["g1", "politica"], "first day"),
        (["bluesky", "lexicon:nothing"], "Its kinds are"),
        (["mastodon", "https://example.org/about"], "hashtag"),
    ],
)
def test_bad_input_is_refused_before_any_request(collect, looked_up, arguments, message):
    with pytest.raises(CommandError, match=message):
        collect(*arguments)
    assert looked_up == []
    assert not Collection.objects.exists()
