from playwright.sync_api import expect

from tests.browsing import become_first_admin, inspect


def test_an_admin_uploads_a_spreadsheet(site, new_page, tmp_path):
    path = tmp_path / "comentários.csv"
    path.write_bytes('id;Comentário\r\n1;"Não é ação"\r\n2;\r\n3;Bom dia\r\n'.encode("cp1252"))
    page = new_page()
    become_first_admin(page, site)
    inspect(page, "overview")
    page.get_by_role("link", name="Upload a file").first.click()
    page.set_input_files("[name=file]", path)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("table")).to_contain_text("Não é ação")
    inspect(page, "preview")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".stats dd")).to_have_text(["2", "0", "1"])
    inspect(page, "imported")
