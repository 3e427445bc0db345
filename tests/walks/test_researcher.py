"""A researcher, from the catalogue to a repeated score and a censored article."""

import shlex
from zipfile import ZipFile

import pyarrow.parquet
import pytest
from playwright.sync_api import expect

from tests import services
from tests.browsing import DESKTOP, press
from tests.browsing import inspect_at_both_widths as look
from tests.installations import PASSWORD
from tests.walks.language import speaking

pytestmark = pytest.mark.one_engine
LOCALE, _ = speaking("en-GB")
PUBLISH_AND_TRAIN = """
from pathlib import Path
from moderation.web.actions import choose
from tests.releases.frozen import published, voted_campaign
from tests.training.made_up import comments
from training.web.actions import archives
from training import folders, pipeline
from training.recipes import Recipe
from training.web.actions.runs import start_run

rows = comments(150).rows
noisy = [(row.text, rows[n - (n % 5 == 0)].label) for n, row in enumerate(rows)]
voted = [(text, [label.replace("offensive", "abusive")] * 3) for text, label in noisy]
published(voted_campaign(voted, title="Comentários da feira"))
for kind in ("svm", "linear"):
    start_run(kind, ["teste@1"])
Path("censor").mkdir()
folders.write_all(pipeline.train(Recipe("linear"), comments(600, marked=True)), Path("censor"))
choose(archives.adopt(Path("censor")))
"""


def test_find_load_repeat_compare_and_censor(installation, site, new_page, tmp_path):
    page = new_page(viewport=DESKTOP, locale=LOCALE)
    page.goto(site.url)
    page.get_by_role("link", name=_("Datasets")).click()
    look(page, "researcher-empty")
    installation.python(PUBLISH_AND_TRAIN)
    page.reload()
    press(page, "Comentários da feira", "link")
    press(page, _("Create a researcher account"), "link")
    for field, value in (
        ("username", "pesquisa"),
        ("password1", PASSWORD),
        ("password2", PASSWORD),
    ):
        page.fill(f"[name={field}]", value)
    page.click("main button.primary")
    page.check("[name=accept]")
    press(page, _("Accept and see the files"))
    with page.expect_download() as download:
        page.click("#get a.primary")
    look(page, "researcher-dataset")
    ZipFile(download.value.path()).extractall(tmp_path)
    assert len(pyarrow.parquet.read_table(tmp_path / "teste-v1/items.parquet")) == 150

    press(page, _("See the models"), "link")
    services.wait_until(lambda: page.reload() and page.locator(".copy code").count() == 2)
    look(page, "researcher-models")
    first = page.locator("main section").first
    command = shlex.split(first.locator(".copy code").inner_text())[1:]
    repeated = installation.run(*command, cwd=tmp_path).stdout
    assert first.locator("strong").inner_text().replace(_(".", ","), ".") in repeated
    press(page, _("Compare"))
    expect(page.locator("main")).to_contain_text("McNemar")
    look(page, "researcher-comparison")

    page.get_by_role("link", name=_("Moderation")).click()
    page.fill("[name=text]", "A feira volta na semana que vem.\n\nQue prefeito pateta!")
    press(page, _("Censor"))
    expect(page.locator(".original mark")).to_have_text(["pateta"])
    look(page, "researcher-censor")
