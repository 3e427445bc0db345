"""The job that takes labelled comments into a campaign, as votes or as gold."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import fields
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple, cast

from django.utils.timezone import get_default_timezone

from annotation.actions import bulk
from annotation.imports import history, spool, storing
from annotation.imports.labels import Meanings
from annotation.imports.reading import potato_state
from annotation.imports.reading.entries import Entries, Entry
from annotation.imports.reading.sheets import Reading, VoteFile
from annotation.models import Campaign, VoteImport
from annotation.protocols import Protocol
from annotation.voting.lock import lock_campaign
from corpus.files import read_table
from corpus.files.mapping import Choices
from corpus.imports.reports import add_batch, resumed_report, storable
from corpus.imports.uploads import discard_upload
from corpus.models import Upload
from corpus.platforms import FILE
from corpus.text.examination import collect_garbage_rarely
from mutirao.errors import Missing, UserError
from mutirao.jobs.work import Work


@contextmanager
def opened(reference: int | str) -> Iterator[tuple[BinaryIO, str]]:
    """An upload by its id, or a file by its path, with its name."""
    if isinstance(reference, int):
        if not (upload := Upload.objects.filter(pk=reference).first()):
            raise Missing("The uploaded file is gone. Upload it again.")
        with upload.file.open("rb") as stored:
            yield stored.file, upload.name
    elif (path := Path(reference)).is_dir():
        with TemporaryFile() as packed:
            potato_state.pack(path, packed)
            yield cast(BinaryIO, packed), f"{path.name}.zip"
    else:
        with path.open("rb") as file:
            yield file, path.name


class Files:
    """An import's files. `params` name them, and hold the fields of `Reading`."""

    def __init__(self, stack: ExitStack, params: dict[str, Any], protocol: Protocol) -> None:
        self._stack, self._params = stack, params
        given = {each.name: params[each.name] for each in fields(Reading) if each.name in params}
        self.reading = Reading(**given)
        file, self.name = stack.enter_context(opened(params["file"]))
        self.votes = VoteFile(file, self.name, protocol, self.reading)

    def entries(self) -> Entries:
        column, texts = self.reading.text_column, None
        if reference := self._params.get("texts"):
            texts = read_table(*self._stack.enter_context(opened(reference)))
        choices = Choices(
            columns={"text": column} if column else {},
            platform=self._params.get("platform", FILE),
            zone=get_default_timezone(),
        )
        return Entries(self.votes, choices, texts)


class Survey(NamedTuple):
    """What a pass over the file found, before anything is stored."""

    entries: int
    votes: int
    volunteers: set[str]


def survey(entries: Iterable[Entry], meanings: Meanings) -> Survey:
    total, votes, volunteers, first_problem = 0, 0, set(), None
    for entry in entries:
        total += 1
        meanings.note(entry.given)
        votes += bool(entry.given)
        volunteers.add(entry.volunteer)
        if entry.problem and not first_problem:
            first_problem = entry.place, entry.problem
    if not votes and first_problem:
        line, why = first_problem
        raise UserError("No row could be read. Line %(line)s: %(why)s", line=line, why=why)
    if not votes:
        raise UserError("The file has no votes: every cell that should hold a label is empty.")
    return Survey(total, votes, volunteers - {""})


def import_labelled(work: Work) -> dict[str, Any]:
    params = work.params
    if not (campaign := Campaign.objects.filter(pk=params["campaign"]).first()):
        raise Missing("This campaign no longer exists.")
    collect_garbage_rarely()
    with ExitStack() as stack:
        files = Files(stack, params, campaign.protocol)
        entries, meanings = files.entries(), Meanings(campaign.protocol, params.get("map", {}))
        read = stack.enter_context(TemporaryFile())
        found = survey(spool.keeping(entries, read), meanings)
        try:
            meanings.require_all()
        except UserError as why:
            how = next(iter(entries.descriptions()), "")
            raise UserError("%(why)s %(how)s", why=why, how=how) from why
        first = campaign.protocol.first
        if not any(meanings.of(first, written) for written in meanings.found[first.key]):
            raise UserError("No vote would be imported: each one's label is missing or left out.")
        if params["gold"] and params.get("model"):
            raise UserError("A model's answers cannot be gold, which people are judged by.")
        if not (found.volunteers or params["gold"]):
            raise UserError("The file does not say who voted. Add a column named “volunteer”.")

        name = name_of(files.name, found.volunteers)
        record = history.start(
            campaign, work.job, name=name, is_gold=params["gold"], source=params.get("source", "")
        )
        replaced = history.earlier_imports(record) if params.get("replace") else []
        for earlier in replaced:
            history.take_back(earlier)
        storing.unite_spellings(campaign, found.volunteers)
        report = _store_all(work, record, spool.kept(read), meanings, found.entries)
        for earlier in replaced:
            history.tidy(earlier)
        report |= _account(entries, report)
    if params.get("replace"):
        said = UserError(
            "Earlier imports of this file that were taken back: %(count)s.", count=len(replaced)
        )
        report["notices"].append(said.translated())
    ids = [each for each in (params["file"], params.get("texts")) if isinstance(each, int)]
    for upload in Upload.objects.filter(pk__in=ids):
        discard_upload(upload)
    # A command prints the rejected rows, and then fails by itself.
    if ids and not (report["added"] or report["duplicates"]):
        raise UserError("No row could be imported.")
    return report | {"import": record.pk, "url": campaign.get_absolute_url()}


def name_of(file_name: str, volunteers: set[str]) -> str:
    """Potato gives every annotator's file the same name, and one must not replace another."""
    return (
        f"{min(volunteers, default='')}/{file_name}"
        if file_name == potato_state.NAME
        else file_name
    )


def _store_all(
    work: Work, record: VoteImport, entries: Iterator[Entry], meanings: Meanings, total: int
) -> dict[str, Any]:
    report = dict.fromkeys(storing.OTHER_COUNTS, 0) | resumed_report(work)
    model = work.params.get("model", "")
    with closing(spool.examined(islice(entries, report["rows"], None))) as waiting:
        for batch in bulk.in_batches(waiting):
            with lock_campaign(record.campaign_id) as locked:
                counts, problems = storing.store(locked, record, batch, meanings, model)
                add_batch(
                    report,
                    rows=len(batch),
                    added=counts["added"],
                    duplicates=counts["duplicates"],
                    problems=problems,
                )
                report |= {name: report[name] + counts[name] for name in storing.OTHER_COUNTS}
                work.save_checkpoint(report)
            work.progress(report["rows"], total)
    return report


def _account(entries: Entries, report: dict[str, Any]) -> dict[str, Any]:
    sheets = list(entries.account())
    notices = [notice for sheet in sheets for notice in sheet.pop("notices")]
    notices += [
        UserError(why, count=report[x]) for x, why in storing.OTHER_COUNTS.items() if report[x]
    ]
    for sheet in sheets:
        sheet["summary"] = [sentence.translated() for sentence in sheet["summary"]]
    return storable(
        {
            "skipped": sum(sheet["skipped"] for sheet in sheets) + report["left_out"],
            "sheets": sheets,
            "notices": list(dict.fromkeys(notice.translated() for notice in notices)),
        }
    )
