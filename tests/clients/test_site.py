"""The site in a real Chromium, from a file and from under a sub-path, at two widths."""

import os
import shutil
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import Browser, expect, sync_playwright
from projects import Project

HOSTILE = "<script>window.ran=1</script> <img src=x onerror=window.ran=1> [go](javascript:window.ran=1)"
RECORD = f"""# Money

Status: Accepted. Supersedes [1](0001-storage.md).

## Decision

We store money as cents. {HOSTILE} ![chart](chart.svg) ![far](https://example.invalid/a.png) [lost](lost.md)

#### Detail

| Currency | Digits |
|---|---|
| EUR | 2 |

```
{"wide " * 60}
```
"""


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture(params=["file", "http"])
def home(project: Project, request: pytest.FixtureRequest) -> Iterator[str]:
    (project.path / "docs/adr/0002-money.md").write_text(RECORD)
    (project.path / "docs/adr/chart.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    project.run("sh", "-c", "mkdir -p src/billing && touch src/billing/a && git add . && git commit -qm More")
    project.oracle("record", "How do we round invoices?", f"Half up. {HOSTILE}", "--applies-to", "src/billing/**")
    project.oracle("teach", "retention", "--position", "90 days", "-m", HOSTILE)
    project.oracle("ask", f"Which font? {HOSTILE}", "-o", HOSTILE, "--context", HOSTILE)
    project.oracle("site", "--out", "../www/team/decisions")
    www = project.path.with_name("www")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=www)) as server:
        threading.Thread(target=server.serve_forever).start()
        root = www.as_uri() if request.param == "file" else f"http://127.0.0.1:{server.server_port}"
        yield f"{root}/team/decisions/index.html"
        server.shutdown()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_page_is_reached_and_is_sound(browser: Browser, home: str, modules: Path, width: int, scheme) -> None:
    # Without the site's own policy, so that the escaping alone is what is tested.
    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme, bypass_csp=True)
    requested: list[str] = []
    page.on("request", lambda request: requested.append(request.url))
    folder, found = urljoin(home, "."), [home]
    for url in found:
        assert page.goto(url).ok, url
        links = page.eval_on_selector_all("a", "links => links.map(link => link.href.split('#')[0])")
        assert {urlsplit(link).scheme for link in links} <= {"file", "http", "https"}
        found.extend({link for link in links if link.startswith(folder)} - set(found))
        assert page.evaluate("!window.ran && document.documentElement.scrollWidth <= innerWidth"), url
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        if url.startswith("file"):
            page.evaluate((modules / "axe-core/axe.min.js").read_text())
            assert page.evaluate("axe.run({preload: false}).then(result => result.violations)") == [], url
    assert len(found) == 12 and all(url.startswith((folder, "data:")) for url in requested)


@pytest.mark.parametrize("width", [1280, 360])
def test_search_works_by_keyboard_and_lives_in_the_address(browser: Browser, home: str, width: int) -> None:
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto(home)
    results = page.locator("#results a")
    page.keyboard.press("/")
    page.keyboard.type("stor")
    expect(results.filter(has_text="Money")).to_have_count(1)
    page.get_by_label("Search", exact=True).fill("What did we decide about rounding an invoice?")
    expect(results.first).to_have_text("How do we round invoices?")
    expect(page.locator("#results mark")).to_have_text(["round", "invoices"])
    page.get_by_label("Search", exact=True).fill("storage")
    page.get_by_label("Standing").select_option("dead")
    page.reload()
    expect(results).to_have_text(["Storage"])
    for key in ["/", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".standing")).to_contain_text("Not in force")
    for path, count in [("src/billing/a", 3), ("web", 2)]:
        page.goto(f"{home}?who=Tester&path={path}")
        expect(results).to_have_count(count)
    page.goto(f"{home}?who=Tester&path=src/billing/a")
    expect(page.get_by_role("status")).to_have_text("3 found")
    page.goto(f"{home}?who=Tester&path=src/billing/new.rs")
    expect(page.get_by_role("status")).to_contain_text("for src/billing, because src/billing/new.rs is not committed")
    page.goto(f"{home}?who=Nobody")
    expect(page.locator("#nothing")).to_be_visible()


def test_every_result_is_reached_and_a_lost_index_is_reported(browser: Browser, project: Project) -> None:
    for number in range(60):
        text = (
            f"# Rule {number}\n\nStatus: Accepted\n\n{'filler ' * 700} We keep a résumé{' in C++' * (number == 7)}.\n"
        )
        (project.path / f"docs/adr/01{number:02}-rule.md").write_text(text)
    project.run("sh", "-c", "git add . && git commit -qm More")
    project.oracle("site", "--out", "../www")
    www, page = project.path.with_name("www"), browser.new_page()
    page.goto(f"{www.as_uri()}/index.html?q=resumes")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#results a")).to_have_count(60)
    page.get_by_label("Search", exact=True).fill("C++")
    expect(page.locator("#results a")).to_have_text(["Rule 7"])
    (www / "entries.js").unlink()
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")


def test_it_can_be_read_without_scripts(browser: Browser, home: str) -> None:
    page = browser.new_page(java_script_enabled=False)
    page.goto(home)
    for name in ["Folders", "src/billing", "How do we round invoices?"]:
        page.get_by_role("link", name=name).click()
    expect(page.locator("article")).to_contain_text("Half up. <script>")
