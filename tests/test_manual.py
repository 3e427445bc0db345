"""The manual's commands are run as it prints them, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
from itertools import product

import openpyxl
import pytest
from django.core.management import get_commands, load_command_class

from annotation.sample import HARMLESS, HOSTILE, PEOPLES
from tests.installations import ROOT

pytestmark = pytest.mark.one_engine
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These are only parsed here. Each kind has tests of its own, on local servers and small data.
NOT_RUN = re.compile(
    r"""(up|serve|restore)\b                  # take over a port or the installation
    | (collect|translate)\b                   # need an outside service
    | experiment\b | train\ (starter|transfer|--data\ hatebr|.*tagger=encoder)  # take minutes""",
    re.VERBOSE,
)
HATEFUL = [frame.format(who) for frame, who in product(HOSTILE, PEOPLES[:2])]
TEXTS = HATEFUL + [frame.format(who) for frame, who in product(HARMLESS, PEOPLES[:2])]
# Files that a page's commands expect from an earlier page.
ORDER = ["README", "inicio", "corpus", "campaigns", "releases", "deployment"]
ON_PUBLIC_DATA = ["datasets", "models", "moderation"]


def shell_lines(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return "".join(blocks).replace("\\\n", "").splitlines()


def commands(page):
    """The arguments of each Mutirão command on the page, without redirections."""
    for line in shell_lines(page):
        words = shlex.split(re.split(r" [<>|] ", line)[0], comments=True)
        is_ours = words[:1] in (["mutirao"], ["./run"])
        if is_ours and words[1:] and words[1] not in ("test", "--light"):
            yield words[1:]


def page_named(name):
    return next(page for page in PAGES if page.stem == name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_command_parses_and_is_run_below_unless_it_cannot_be(page):
    for name, *arguments in commands(page):
        command = load_command_class(get_commands()[name], name)
        command.create_parser("mutirao", name).parse_args(arguments)
        assert page.stem in ORDER + ON_PUBLIC_DATA or NOT_RUN.match(" ".join([name, *arguments]))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.stem)
def test_every_link_within_the_manual_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.fixture
def folder(installation):
    """The files that the manual speaks of, made up."""
    home = installation.home
    label = {text: "abusive" if text in HATEFUL else "clean" for text in TEXTS}

    def table(name, header, rows):
        (home / name).write_text("\n".join(";".join(row) for row in [header, *rows]))

    table("comentarios.csv", ["texto"], ([text] for text in TEXTS))
    table("novos.csv", ["texto"], [["Bom dia a todos."]])
    table("gabarito.csv", ["text", "label"], [["Que dia bonito.", "clean"]])
    votes = ([text, who, label[text]] for text, who in product(TEXTS, "abc"))
    table("votes.csv", ["text", "volunteer", "label"], votes)
    book = openpyxl.Workbook()
    for row in (["Código", "Opinião"], [1, "Gostei da feira."]):
        book.active.append(row)
    book.save(home / "export.xlsx")
    vote = {"completed_by": 1, "result": [{"value": {"choices": ["Não"]}}]}
    tasks = [{"id": 1, "data": {"text": "Vai chover."}, "annotations": [vote]}]
    (home / "label-studio.json").write_text(json.dumps(tasks))
    vote = {"instance_id": "1", "user_id": "a", "labels": {"label": {"clean": "clean"}}}
    (home / "annotations.jsonl").write_text(json.dumps(vote))
    (home / "data.jsonl").write_text(json.dumps({"id": "1", "text": "Fez sol."}))
    return home


def follow(installation, name):
    for arguments in commands(page_named(name)):
        if not NOT_RUN.match(" ".join(arguments)):
            installation.run(*arguments)
        if arguments[:2] == ["campaign", "create"]:  # and then the volunteers vote
            installation.run("campaign", "import", arguments[2], "votes.csv")


def test_the_readme_and_the_quick_start(installation, folder):
    for name in ORDER[:2]:
        follow(installation, name)
    assert len(list(folder.glob("modelo*/model.json"))) == 2


def test_the_pages_from_the_corpus_to_the_api(installation, folder):
    for name in ORDER[2:]:
        follow(installation, name)
    assert len((folder / "eleicoes-v1/items.jsonl").read_text().splitlines()) == len(TEXTS)

    known = {"INVITE": installation.json("campaign", "invite", "eleicoes")["invite"]}
    installation.run("ingest", "novos.csv", "--source", "g1-2026")
    with installation.up() as site:
        address, *requests = shell_lines(page_named("api"))
        for request in requests:
            line = re.sub(r"\b(INVITE|TOKEN|ID)\b", lambda name: known[name[0]], request)
            script = (
                f"{address.replace('http://127.0.0.1:8000', site.url)}; {line} -sf --noproxy '*'"
            )
            answer = json.loads(subprocess.check_output(script, shell=True))
            known["TOKEN"] = answer.get("token") or known["TOKEN"]
            known.update(("ID", str(item["id"])) for item in answer.get("items", []))
    assert installation.python("print(Ballot.objects.exclude(voted_at=None).count())") == "1"


def test_the_pages_on_public_data(installation, folder, shared):
    installation.env["MUTIRAO_DATASETS"] = str(shared / "data")
    follow(installation, "datasets")
    for stand_in in ("other-model", "starter"):
        shutil.copytree(folder / "model", folder / stand_in)
    (folder / "artigo.html").write_text("<p>Bom dia a todos.</p>")
    for name in ON_PUBLIC_DATA[1:]:
        follow(installation, name)
    assert (folder / "scores/report.html").exists()
