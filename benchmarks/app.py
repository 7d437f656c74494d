"""Time the app in a real browser, warm: from the user's action until the page has run and been painted.

uv run python benchmarks/app.py
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsing import IDLE, chromium, serving, visit
from examples import CLASSICS

APP = [sys.executable, "-m", "workbench", "app", "--no-browser", "--port={port}"]
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
LARGE = """
stimuli:
  features: {a: {random: 9}, b: {random: 9}, c: {random: 9}, d: {random: 9}, e: {random: 9}, f: {random: 9}, g: [0, 1]}
  categories: [A, B]
  items: [{id: a, g: 0, category: A}, {id: b, g: 1, category: B}]
schedule: [{observe: learning, blocks: 35000}]
"""


def timed(page, act):
    """Every action here changes the URL, which the app does last."""
    before, start = page.url, time.perf_counter()
    act()
    page.wait_for_url(lambda url: url != before)
    page.wait_for_selector(IDLE)
    page.evaluate(PAINTED)
    seconds = time.perf_counter() - start
    page.wait_for_timeout(300)
    return seconds


def slide(page, key, slider=0):
    handle = page.get_by_role("slider").nth(slider)
    return statistics.median(timed(page, lambda: handle.press(key)) for _ in range(5))


def sweep(page):
    seed = page.get_by_label("Seed")
    return statistics.median(
        timed(page, lambda n=n: (seed.fill(str(n)), seed.press("Enter"))) for n in (1, 2, 3)
    )


def main():
    with tempfile.TemporaryDirectory() as folder, serving(APP, folder) as url, chromium() as browser:
        print("| experiment | a move of the alpha slider | a sweep of 25 points |\n|---|---|---|")
        for name in CLASSICS:
            figures = []
            for path, measure in ("", lambda page: slide(page, "ArrowRight")), ("sweep", sweep):
                with visit(browser, f"{url}/{path}?experiment={name}") as page:
                    figures.append(f"{measure(page):.2f} s")
            print(f"| `{name}` | {' | '.join(figures)} |", flush=True)
        Path(folder, "large.yaml").write_text(LARGE)
        page = visit(browser, f"{url}/taxonomy?experiment=large.yaml")
        size = page.get_by_text("concepts, ").inner_text().partition(" concepts")[0]
        folded = page.locator(".st-key-figure-tree .mark-text text").filter(has_text="►")
        click = statistics.median(timed(page, lambda: folded.last.click(force=True)) for _ in range(3))
        print(
            f"\nA tree of {size} concepts: {click:.2f} s to open a branch, {slide(page, 'ArrowLeft', -1):.2f} s to move the trial."
        )


if __name__ == "__main__":
    main()
