"""The product behind nginx, configured as docs/guides/server.md says: HTTPS, a port of its own, under /lab/."""

import re
import shutil
import socket
import subprocess
from contextlib import suppress

import httpx
import pytest
import trustme
from playwright.sync_api import expect

from tests.frontend.annotator import button, visit
from tests.frontend.test_report import PICTURES_LOADED
from tests.frontend.test_researcher import PASSWORD, choose_password, link, upload
from tests.paths import ROOT
from tests.support.clients import Researcher, as_csv, ok, some_items
from tests.support.server import Server, free_port
from tests.support.waiting import until

MANUAL = ROOT / "docs" / "guides" / "server.md"
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path a; uwsgi_temp_path b; scgi_temp_path c;
    server { listen 127.0.0.1:%d ssl; ssl_certificate site.pem; ssl_certificate_key site.pem; %s }
}
"""


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.fixture
def proxied(tmp_path):
    """The server, and a researcher who reaches it through the proxy."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if nginx is None:
        pytest.skip("nginx is missing: install it, such as Debian's nginx-light.")
    port = free_port()
    site = f"https://127.0.0.1:{port}/lab"
    with Server(tmp_path, PUBLIC_URL=site) as server:
        location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
        location = location.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
        (tmp_path / "nginx.conf").write_text(CONFIGURATION % (port, location))
        certificate = trustme.CA().issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "site.pem")
        server.processes.append(subprocess.Popen([nginx, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]))
        server.start()
        until(lambda: listens(port))
        yield server, Researcher(site, server.run("token", "ada"), httpx.HTTPTransport(verify=False))


def test_a_study_runs_behind_the_proxy(proxied, new_page):
    server, api = proxied
    site, requested = api.url, []
    page, phone = (new_page(ignore_https_errors=True) for _ in range(2))
    for each in (page, phone):
        each.on("request", lambda request: requested.append(request.url))
    rounds = ({"slug": "label", "kind": "stance", "items": {"topic": "few"}, "judgments_per_unit": 3},)
    study = api.create(*rounds)

    page.goto(server.sign_in_link())
    link(page, "Set a password").click()
    choose_password(page)
    expect(page.get_by_role("status")).to_contain_text("Your password is set")
    button(page, "Sign out").click()
    page.goto(f"{site}/studies/{study}/items/")
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()
    expect(page).to_have_url(f"{site}/studies/{study}/items/")
    assert {(cookie["path"], cookie["secure"]) for cookie in page.context.cookies()} == {("/lab/", True)}

    # The import's progress is a fragment that htmx polls.
    items = [item | {"topic": "few" if n < 2 else "many"} for n, item in enumerate(some_items(60))]
    upload(page.get_by_label("Drop a file here"), "texts.csv", as_csv(items))
    button(page, "Import").click()
    expect(link(page, "Next: adapt")).to_be_visible()
    page.goto(f"{site}/studies/{study}/items/")
    page.locator("a[rel=next]").click()
    expect(page.get_by_text("51–60 of 60")).to_be_visible()
    following = ok(api.get(f"studies/{study}/items/?page_size=50"))["next"]
    assert following.startswith(f"{site}/api/v1/")
    assert len(ok(api.get(following))["results"]) == 10

    page.goto(f"{site}/studies/{study}/rounds/label/")
    button(page, "Open round").click()
    visit(phone, page.locator(f"input[value^='{site}/join/']").input_value())
    phone.get_by_text("Favor", exact=True).last.click()
    expect(page.get_by_text("1 of 6 judgments")).to_be_visible()
    with page.expect_download() as download:
        link(page, "Answers (JSONL)").click()
    assert download.value.path().read_text().count('"value": {"stance": "favor"}') == 1

    round = api.open(study, "label")
    round.join().work(lambda unit: {"stance": ("favor", "against")[unit["id"] % 2]})
    started = round.act("report")
    assert started.headers["Location"].startswith("/lab/api/v1/jobs/")
    api.result(started)
    page.goto(f"{site}/{round.path}report/")
    expect(page.locator(".chart img").first).to_be_attached()
    page.evaluate(PICTURES_LOADED)

    assert [url for url in requested if not url.startswith((f"{site}/", "data:"))] == []
    assert {"css", "js", "svg"} <= {url.partition("?")[0].rpartition(".")[2] for url in requested}
