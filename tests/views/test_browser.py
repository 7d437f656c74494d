import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
import yaml
from browsing import CHROMIUM, IDLE, chromium, serving, visit
from examples import ROOT
from playwright.sync_api import expect

import workbench

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need Chromium or Chrome on the PATH")
expect.set_options(timeout=120_000)

WORKBENCH = [sys.executable, "-m", "workbench", "app", "--no-browser", "--port={port}"]
STREAMLIT = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    str(ROOT / "app.py"),
    "--server.headless=true",
    "--server.port={port}",
]
NAMES = ["<b>x</b>", "a.b", "[x](y)", "$1$", 'q"\\', ":smile:"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    items = [{"id": name, "code": [name], "category": NAMES[i % 2 * 4]} for i, name in enumerate(NAMES)]
    human = {"rows": [{"item": name, "[x](y)": i} for i, name in enumerate(NAMES)]}
    odd = {
        "title": " ".join(NAMES),
        "stimuli": {"features": {"a.b": NAMES}, "categories": [NAMES[0], NAMES[4]], "items": items},
        "models": {"$1$": {"model": "cobweb"}, "[x](y)": {"model": "cobweb", "alpha": 1}},
        "schedule": [{"train": "a.b", "blocks": 2}],
        "comparisons": {
            "<b>x</b>": {"measure": f"p_{NAMES[4]}", "by": "item", "human": human, "column": "[x](y)"}
        },
    }
    (folder / "odd.yaml").write_text(yaml.safe_dump(odd))
    with serving(WORKBENCH, folder) as url:
        yield url


def spearman(page):
    return page.get_by_test_id("stMetricValue").first


def test_the_slider_redraws_one_tab_and_its_url_can_be_shared(browser, app):
    page, other = visit(browser, app), visit(browser, app)
    first, moved = (
        f"{workbench.run('medin_schaffer_2', parameters={'alpha': alpha}).fits.spearman[0]:.3f}"
        for alpha in (0.1, 10)
    )
    expect(spearman(page)).to_have_text(first)
    page.get_by_role("slider").first.press("End")
    expect(spearman(page)).to_have_text(moved)
    page.wait_for_url("**alpha=10*")
    expect(spearman(visit(browser, page.url))).to_have_text(moved)
    expect(spearman(other)).to_have_text(first)


def test_a_click_on_a_concept_shows_it_and_a_click_on_a_fold_opens_it(browser, app):
    page = visit(browser, f"{app}/taxonomy?experiment=smith_minda")
    labels = page.locator(".st-key-figure-tree .mark-text text")
    labels.filter(has_text="×40").first.click(force=True)
    expect(page.get_by_text("40 instances, depth")).to_be_visible()
    page.wait_for_selector(IDLE)
    expect(labels.filter(has_text="more instances")).to_have_count(2)
    before = labels.count()
    labels.filter(has_text="more instances").first.click(force=True)
    expect(labels.nth(before + 3)).to_be_attached()


def test_a_click_on_a_sweep_opens_that_fit(browser, app):
    page = visit(browser, f"{app}/sweep?alpha.points=4")
    page.locator(".st-key-figure-sweep .mark-symbol").last.locator("path").last.click(force=True)
    page.wait_for_url(lambda url: "sweep" not in url and "cobweb.alpha=10" in url)
    expect(spearman(page)).to_be_visible()


def test_editing_into_an_error_and_out_of_it(browser, app):
    page = visit(browser, f"{app}/design")
    editor = page.locator("textarea")
    expect(editor).not_to_be_empty()
    text = editor.input_value()
    editor.fill(text.replace("blocks: 16", "blokcs: 16"))
    editor.press("Control+Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("line 13: unknown key 'blokcs'")
    page.get_by_role("link", name="Taxonomy").click()
    page.get_by_text("Find an item").wait_for()
    page.get_by_role("link", name="Design").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("blokcs")
    editor.fill(text.replace("participants: 32", "participants: 5"))
    editor.press("Control+Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Valid: 5 participants")
    editor.fill(text.replace("participants: 32", "participants: 6"))  # and not confirmed
    page.get_by_test_id("stPopoverButton").first.click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("Valid: 6 participants")
    with page.expect_download() as download:
        page.get_by_role("button", name="The YAML").click()
    download.value.save_as("mine.yaml")
    assert "participants: 6" in Path("mine.yaml").read_text()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Run").click()
    expect(spearman(page)).to_have_text(f"{workbench.run('mine.yaml').fits.spearman[0]:.3f}")


def test_downloads(browser, app):
    page = visit(browser, app)
    page.get_by_role("button", name="Export").first.click()
    for kind in "CSV", "SVG", "PDF":
        with page.expect_download() as download:
            page.get_by_role("button", name=kind, exact=True).first.click()
        download.value.save_as(kind)
    assert (
        pd.read_csv("CSV")["mean"].tolist() == workbench.run("medin_schaffer_2").means["mean"][:16].tolist()
    )
    assert "Model: P(A)" in Path("SVG").read_text()
    assert Path("PDF").read_bytes().startswith(b"%PDF")


def test_a_long_run_shows_progress_and_stops(browser, app):
    page = browser.new_page()
    page.goto(f"{app}/?experiment=smith_minda&participants=100000")
    expect(page.get_by_text("of 100,000 participants")).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The run was stopped.")).to_be_visible()


@pytest.mark.parametrize(("path", "figure"), [("", "means"), ("taxonomy", "tree")])
def test_names_show_as_typed(browser, app, path, figure):
    page = visit(browser, f"{app}/{path}?experiment=odd.yaml")
    expect(page.locator("h1")).to_have_text(" ".join(NAMES))
    for name in NAMES:
        expect(page.locator(f".st-key-figure-{figure} svg text").filter(has_text=name).first).to_be_attached()
    assert page.locator("[data-testid=stMain] b, a[href=y], a[href$='/y'], .katex").count() == 0


@pytest.mark.parametrize("command", [WORKBENCH, STREAMLIT], ids=["workbench", "streamlit"])
def test_it_keeps_to_this_computer(browser, command, tmp_path):
    with serving(command, tmp_path) as url:
        page = visit(browser, url)
        expect(spearman(page)).to_be_visible()
        assert {urlsplit(address).netloc for address in page.requested if address.startswith("http")} == {
            urlsplit(url).netloc
        }
        # A server that listened on every address would leave no other loopback address free at its port.
        if sys.platform == "linux":
            socket.create_server(("127.0.0.2", urlsplit(url).port)).close()
