import csv
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from examples import CLASSICS, experiment

import workbench
from workbench.design.design import Design
from workbench.report import latex, markdown, methods, references
from workbench.report.paper import Table

NASTY = r"a_b 5% & <b>x</b> $y^2 #~{ \input|*"


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    human = {"rows": [{"item": item, "p_A": p} for item, p in [("=1+1", 0.9), ("[a2]", 0.8), ("b1", 0.1)]]}
    spec = experiment(
        items={"a1": {"id": "=1+1"}, "a2": {"id": "[a2]"}},
        title=f"λ {NASTY}",
        source=NASTY,
        models={"=2+2 <i>": {"model": "context"}, "alcove": {}},
        comparisons={
            f"../{NASTY}": {
                "measure": "p_A",
                "by": "item",
                "human": human,
                "where": {"item": ["=1+1", "[a2]", "b1"]},
            },
        },
        effects={NASTY: {"measure": "p_A", "greater": {"item": "b1"}, "than": {"item": "[a2]"}}},
    )
    return workbench.write_report(workbench.run(spec), tmp_path_factory.mktemp("hostile") / "report").parent


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), [], []
        self.feed(file.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_in_the_page_and_the_figures(hostile):
    page = Page(hostile / "report.html")
    assert {NASTY, f"λ {NASTY}", "=2+2 <i>"} <= set(page.texts)
    assert not page.tags & {"i", "script", "link"}
    assert all(address.startswith("data:") or (hostile / address).is_file() for address in page.addresses)
    assert f"{NASTY}, alcove" in ElementTree.parse(hostile / "figure-effects.svg").getroot().itertext()
    assert [path.name for path in hostile.parent.iterdir()] == ["report"]


def test_no_name_becomes_a_formula(hostile):
    cells = {
        cell
        for file in hostile.glob("*.csv")
        for row in csv.reader(file.read_text().splitlines())
        for cell in row
    }
    assert {"'=1+1", "'=2+2 <i>"} <= cells
    assert not any(cell.startswith("=") for cell in cells)


def test_names_stay_text_in_latex_and_markdown():
    table = Table(
        "t",
        "50% & more",
        pd.DataFrame({"name": ["[a_b] <c> & 5%|"], "mean": [-0.5], "low": [-1.0], "high": [0.0]}),
    )
    assert (
        r"{[}a\_b] \textless{}c\textgreater{} \& 5\%\textbar{} & $-$0.500 & {[}$-$1.000, 0.000] \\"
        in latex.table(table, "t")
    )
    assert r"\caption{50\% \& more}" in latex.table(table, "t")
    assert r"| \[a\_b\] \<c\> \& 5%\| | -0.500 |" in markdown.table(table)
    assert latex.escaped("a---b λ") == r"a-\kern0pt-\kern0pt-b $\lambda$"


def test_the_latex_compiles_and_shows_the_names(hostile):
    if not all(map(shutil.which, ["pdflatex", "bibtex", "pdftotext"])) or subprocess.call(
        ["kpsewhich", "lmodern.sty", "booktabs.sty"]
    ):
        pytest.skip("needs LaTeX with lmodern and booktabs, and pdftotext")
    shutil.copytree(hostile, "tex")
    compile_ = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "report"]
    for command in compile_, ["bibtex", "report"], compile_:
        subprocess.run(command, cwd="tex", check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "tex/report.pdf", "-"], text=True)
    assert NASTY in " ".join(text.split())
    assert "ALCOVE: An exemplar-based" in text


def test_figures_have_the_widths_asked_for(cli):
    workbench.run("medin_schaffer_2", participants=3, out="results")
    assert cli("report", "results", "--column", 80, "--page", 170).returncode == 0
    for name, millimetres in ("figure-fit-ratings", 80), ("figure-effects", 170):
        svg = ElementTree.parse(f"results_report/{name}.svg").getroot()
        assert svg.get("width") == f"{millimetres}mm"
        assert float(svg.get("viewBox").split()[2]) * 25.4 / 96 == pytest.approx(millimetres, abs=2)
        box = re.search(rb"/MediaBox \[0 0 ([\d.]+)", Path(f"results_report/{name}.pdf").read_bytes())
        assert float(box[1]) * 25.4 / 72 == pytest.approx(millimetres, abs=0.1)
    saved = pd.read_csv("results_report/table-fits.csv").spearman
    assert list(saved) == list(workbench.load("results").fits.spearman)
    assert f"| {saved[0]:.3f} |" in Path("results_report/table-fits.md").read_text()


def test_a_report_replaces_only_its_own_files(cli):
    means = {"measure": "p_A"}
    workbench.run(experiment(comparisons={"old": means}), out="results")
    assert cli("report", "results", "--out", "paper").returncode == 0
    Path("paper/notes.txt").write_text("mine")
    for arguments, message in [
        (["results", "--out", "paper"], "--force"),
        (["results", "--out", "results", "--force"], "is not a report"),
        (["results", "--out", ".", "--force"], "a folder of its own"),
        (["smith_minda"], "is not a results folder"),
        (["results", "--column", 0], "at least 40"),
    ]:
        done = cli("report", *arguments)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    workbench.write_report(workbench.run(experiment(comparisons={"new": means})), "paper", force=True)
    listed = json.loads(Path("paper/report.json").read_text())["files"]
    assert {path.name for path in Path("paper").iterdir()} == {*listed, "report.json", "notes.txt"}
    assert "table-means-new.csv" in listed


def test_the_methods_say_what_was_run():
    until = {"perfect_blocks": 2}
    spec = experiment(
        {"train": "a", "blocks": 9, "until": until}, {"test": "b", "hide": "x"}, response="sample"
    )
    swept = workbench.sweep(spec, {"alpha": [0.5, 2]}, seed=7, parameters={"merge": False, "lapse": 0.1})
    swept.record["experiment"]["schedule"][0]["later_key"] = 3
    text = " ".join(methods.paper(swept.record, []).methods)
    for fact in (
        "12 participants (seed 7)",
        "up to 9 blocks in random order, with later_key 3, until 2 perfect blocks in a row",
        "with x hidden",
        "drawn by their probabilities",
        "Cobweb (Fisher, 1987; MacLellan et al., 2026)",
        "merge = false",
        "lapse = 0.1",
        "We varied alpha over 0.5 and 2.",
    ):
        assert fact in text
    assert "alpha =" not in text
    assert "gamma" not in text


def test_a_source_is_matched_to_the_works_that_it_names():
    keys = [[r.key for r in references.of_sources([Design.read(name).spec.source])] for name in CLASSICS]
    assert keys == [
        ["hayesroth1977", "nosofsky1988a"],
        ["medin1978"],
        ["medin1978"],
        ["griffiths2007", "smith1998"],
        ["nosofsky1994", "shepard1961"],
    ]
    assert str(*references.of_sources(["Smith (1998), unpublished"])) == "Smith (1998), unpublished"


def test_a_fit_is_reported():
    workbench.fit("medin_schaffer_2", models="context", participants=2, evaluations=10, out="fit")
    texts = " ".join(Page(workbench.write_report("fit", "paper")).texts)
    assert "s_color" in texts
    assert "Nelder–Mead" in texts
    assert list(Path("paper").glob("figure-*.pdf"))


def test_a_comparison_and_a_recovery_are_reported():
    grid = workbench.compare(
        ["medin_schaffer_1", "hayes_roth"], models=["context", "alcove"], fit=False, participants=2
    )
    assert "untestable" in Page(workbench.write_report(grid, "grid")).texts
    assert Path("grid/figure-grid-hayes-roth.pdf").exists()
    found = workbench.recover("medin_schaffer_2", models=["context", "prototype"], people=5, evaluations=10)
    workbench.write_report(found, "recovery")
    assert {"figure-confusion", "figure-recovery-context"} <= {
        file.stem for file in Path("recovery").iterdir()
    }


def test_an_evolution_is_reported():
    quick = {
        "images": "digits",
        "replications": 2,
        "test_lives": 2,
        "evolution": {"generations": 2, "population": 4},
    }
    workbench.evolve(quick, out="evolved")
    assert "Valsalam et al. (2005)" in " ".join(Page(workbench.write_report("evolved", "paper")).texts)
    assert Path("paper/figure-weights.pdf").exists()


def methods_of(found):
    return " ".join(methods.paper(found.record, []).methods)


def test_the_methods_name_what_was_fixed_and_what_was_fitted():
    quick = {"participants": 2, "evaluations": 10, "parameters": {"structure": "flat", "lapse": 0}}
    for study in workbench.fit, workbench.compare:
        text = methods_of(study("medin_schaffer_2", models="cobweb", **quick))
        assert all(part in text for part in ("structure = flat", "lapse = 0", "with alpha and gamma fitted"))
        assert "alpha =" not in text
        assert "The response was the likeliest answer" in text


def test_the_methods_of_a_disagreement():
    models = {"full": {"model": "cobweb"}, "lesion": {"model": "cobweb", "merge": False}}
    design = experiment(models=models, individual_differences={"alpha": {"log_sd": 1}})
    found = workbench.compare(design, models=list(models), fit=False, power=0.9)
    text = methods_of(found)
    assert text.count("merge = false") == 1
    assert all(part in text for part in ("400 participants", "power of 0.9", "lognormal", "No parameter was"))
    twins = workbench.compare(
        experiment(), models=["context", "prototype"], parameters={"lapse": 1}, participants=20
    )
    assert set(zip(twins.items.distance, twins.items.model, twins.items.rival, strict=True)) == {
        (0, "context", "prototype")
    }


def test_the_methods_of_a_fit_to_people():
    trials = workbench.run(experiment(), participants=2).responses
    text = methods_of(workbench.fit(experiment(), data=trials, models="context", evaluations=10))
    assert "the trials of 2 participants" in text
    assert "lowest BIC" in text


def test_an_option_is_no_dash_and_a_value_near_1_keeps_its_digits():
    assert markdown.escaped("--evaluations") == r"\--evaluations"
    assert Table("t", "", pd.DataFrame({"value": [0.99998765]}), ["value"]).cells()[1] == ["0.99998765"]
