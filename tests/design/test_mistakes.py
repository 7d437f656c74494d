"""Bad input gets exit 2 and one message with the file, the line and the cause."""

from pathlib import Path

import pytest

import workbench

GOOD = """\
stimuli:
  features: {x: [0, 1], y: [no, NA]}
  categories: [A, B]
  tags: [role]
  items:
    - {id: 01, code: [0, no], category: A, role: old}
    - {id: 1e3, code: [1, NA], category: B, role: old}
    - {id: c, code: [1, no], category: B, role: new}
participants: 4
models:
  cobweb: {alpha: 1e-1}
schedule:
  - train: learning
    items: {role: old}
    blocks: 2
  - test: transfer
comparisons:
  fit:
    phase: transfer
    measure: p_A
    by: item
    human: human.csv
effects:
  claim:
    measure: p_A
    greater: {item: 01}
    than: {item: c}
"""
HUMAN = "item,p_A\n01,0.9\n1e3,0.1\nc,0.4\n"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(12)
)


def write(text=GOOD, human=HUMAN):
    Path("e.yaml").write_text(text)
    Path("human.csv").write_bytes(human if isinstance(human, bytes) else human.encode())
    return "e.yaml"


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    return done.stderr


def test_text_stays_as_typed():
    results = workbench.run(write())
    assert results.means.item.tolist() == ["01", "1e3", "c"]
    assert results.record["experiment"]["stimuli"]["features"]["y"] == ["no", "NA"]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("blocks: 2", "blokcs: 2", 15, "unknown key 'blokcs'; did you mean 'blocks'?"),
        (
            "participants: 4",
            "participants: 4\nparticipants: 5",
            10,
            "duplicate key 'participants', first given on line 9",
        ),
        ("id: c", "id: 01", 8, "duplicate item id '01'"),
        ("[1, no]", "011", 8, "has length 3, but there are 2 features"),
        ("[1, no]", "[2, no]", 8, "'2' is not a declared value of x"),
        ("B, role: new", "b, role: new", 8, "did you mean 'B'?"),
        ("B, role: new", "{A: 0.5, B: 0.6}", 8, "add up to 1.1"),
        ("role: new", "rule: new", 8, "did you mean 'role'?"),
        ("[role]", "[role, block]", 4, "built-in column"),
        ("[A, B]", "[A, B, A]", 3, "'A' is listed twice"),
        ("x: [0, 1]", "x: binary", 2, "a list of values"),
        ("items: {role: old}", "items: {role: older}", 14, "selects nothing: unknown role 'older'"),
        ("items: {role: old}", "items: {role: new, category: A}", 14, "selects nothing"),
        ("items: {role: old}", "sample: 4", 14, "only 3 are available"),
        ("items: {role: old}", "exclude: transfer", 14, "unknown earlier phase"),
        ("items: {role: old}", "order: shuffled", 14, "choose from random, listed, blocked"),
        ("items: {role: old}", "hide: [z]", 14, "unknown feature 'z'"),
        ("blocks: 2", "until: {perfect_blocks: 2}", 15, "can't be met"),
        ("blocks: 2", "blocks: 9999999", 15, "more than 10,000,000 trials"),
        ("blocks: 2", "blocks: 2.5", 15, "blocks must be a whole number"),
        ("test: transfer", "test: learning", 16, "already a phase named"),
        ("- test: transfer", "- blocks: 1", 16, "exactly one of train, observe, test and sort"),
        ("alpha: 1e-1", "alpha: 0", 11, "alpha must be at least"),
        ("alpha: 1e-1", "alpha: -1", 11, "alpha must be at least"),
        ("alpha: 1e-1", "alpha: nan", 11, "alpha must be a finite number"),
        ("alpha: 1e-1", "alpha: .nan", 11, "alpha must be a number"),
        ("alpha: 1e-1", "alfa: 1", 11, "did you mean 'alpha'?"),
        ("cobweb:", "cobwebb:", 11, "did you mean 'cobweb'?"),
        ("participants: 4", "participants: 1000000000", 9, "at most 1,000,000"),
        ("participants: 4", "format: 2", 9, "newer than this workbench"),
        ("phase: transfer", "phase: test", 19, "unknown phase 'test'"),
        ("measure: p_A\n    by", "measure: p_C\n    by", 20, "unknown measure 'p_C'"),
        ("measure: p_A\n    greater", "measure: blocks\n    greater", 25, "choose among learning, transfer"),
        ("greater: {item: 01}", "greater: c", 26, "such as {item: c}"),
        ("code: [1, no], ", "", 8, "no code and no features"),
        ("blocks: 2", "feedback: false", 15, "from 0 (never)"),
        ("participants: 4", "title: One: two", 9, "put quotes"),
        ("by: item", "by: items", 21, "did you mean 'item'?"),
        ("human.csv", "humans.csv", 22, "did you mean 'human.csv'?"),
        ("{item: c}", "{item: c, phase: learning}", 27, "selects nothing"),
        ("{item: c}", "{block: 3}", 27, "there is no block 3"),
        ("    than: {item: c}\n", "", 24, "both greater and than"),
        ("    blocks: 2", "\tblocks: 2", 15, "not tabs"),
        ("[A, B]", "[A, B", 4, "not valid YAML"),
        ("participants: 4", "participants: *many", 9, "no anchor"),
        (GOOD, BOMB, 7, "aliases expand to more than"),
        (GOOD, "[" * 50 + "]" * 50, 1, "nested more than"),
        (GOOD, "# nothing\n", 1, "the file is empty"),
        (GOOD, "- a list\n", 1, "must be keys with values"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_in_the_experiment(cli, old, new, line, cause):
    assert old in GOOD
    message = refusal(cli("check", write(GOOD.replace(old, new))))
    assert message.startswith(f"error: e.yaml, line {line}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("human", "place", "cause"),
    [
        (HUMAN + "d,0.5\n", "human.csv, line 5", "item 'd', and the simulation has not"),
        (HUMAN.replace("c,0.4\n", ""), "e.yaml, line 22", "no row for (item c)"),
        (HUMAN + "d,\n", "human.csv, line 5", "item 'd', and the simulation has not"),
        (HUMAN + "c,0.5\n", "human.csv, line 5", "a second row for item 'c'"),
        (HUMAN.replace("01", "1"), "human.csv, line 2", "leading zeros"),
        (HUMAN.replace("0.4", "n/a"), "human.csv, line 4", "not a number"),
        (HUMAN.replace("0.4", "inf"), "human.csv, line 4", "not a number"),
        (HUMAN.replace("0.4", '"1,234"'), "human.csv, line 4", "ambiguous"),
        (HUMAN.replace("0.4", "0,4"), "human.csv, line 4", "needs quotes"),
        (HUMAN.replace("p_A", "pA"), "human.csv, line 1", "it needs a column 'p_A', and has item, pA"),
        (HUMAN.replace("item", "stimulus"), "e.yaml, line 22", "'rename'"),
        (HUMAN.replace("c,", "é,").encode("latin-1"), "human.csv, line 4", "not UTF-8"),
    ],
)
def test_in_the_human_data(cli, human, place, cause):
    message = refusal(cli("run", write(human=human)))
    assert message.startswith(f"error: {place}: ")
    assert cause in message


@pytest.mark.parametrize(
    "human",
    [
        HUMAN.replace(",", ";").replace(".", ","),
        HUMAN.replace(",", "\t"),
        "\ufeff" + HUMAN.replace("\n", "\r\n"),
        "Our data, second try\n\n ITEM , P_a ,\n" + HUMAN.partition("\n")[2].replace("\n", ",\n,,\n"),
    ],
)
def test_tables_as_people_save_them(human):
    assert workbench.run(write(human=human)).means.human.tolist() == [0.9, 0.1, 0.4]


def test_items_in_a_csv_file_beside_a_stimulus_file(cli):
    Path("sets").mkdir()
    Path("sets/s.yaml").write_text("features: {x: [0, 1], y: [0, 1]}\ncategories: [A, B]\nitems: i.csv\n")
    Path("sets/i.csv").write_text("ID;Code;Category\n1;01;A\n\n2;10;{A: 0.5, B: 0.5}\n")
    write("stimuli: sets/s.yaml\nschedule: [{train: t}]\n")
    assert set(workbench.run("e.yaml").responses.query("item == '2'").category) == {"A", "B"}
    Path("sets/i.csv").write_text("id,code,category\n1,10,A\n\n2,1,B\n")
    assert "sets/i.csv, line 4: item '2': the code '1' has length 1" in refusal(cli("run", "e.yaml"))


def test_anchors_and_merges():
    text = GOOD.replace("  fit:", "  fit: &fit").replace(
        "effects:", "  again: {<<: *fit, reverse: true}\neffects:"
    )
    assert workbench.run(write(text)).fits.spearman.tolist() == pytest.approx([1, -1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run smith_mynda", "did you mean 'smith_minda'?"),
        ("run smith_minda --set alpha=0", "alpha must be at least"),
        ("run smith_minda --set alpha=nan", "finite"),
        ("run smith_minda --set alpha", "NAME=VALUE"),
        ("run smith_minda --set cobweb.alpah=1", "did you mean 'cobweb.alpha'?"),
        ("run smith_minda --model cobwob", "did you mean 'cobweb'?"),
        ("run smith_minda --participants 1000000000", "at most 1,000,000"),
        ("run smith_minda --jobs 0", "jobs must be"),
        ("run smith_minda --out r --format xls", "unknown format"),
        ("run smith_minda --out .", "a folder of their own"),
        ("sweep smith_minda", "needs a parameter to vary"),
        ("sweep smith_minda --vary alpha=0:1:5:log", "both ends above 0"),
        ("sweep smith_minda --vary alpha=1,-1", "alpha must be at least"),
        ("sweep smith_minda --vary alpha=1,2 --set alpha=3", "both set and varied"),
        ("tree smith_minda --participant 0", "participant must be"),
        ("tree smith_minda --trial 561", "from 0 to 560"),
        ("tree shepard_six_types --condition VII", "did you mean"),
    ],
)
def test_on_the_command_line(cli, arguments, cause):
    assert cause in refusal(cli(*arguments.split()))
    assert not list(Path().iterdir())


def test_an_item_table_with_decimal_commas_and_other_letter_case():
    def responses(table, shapes=("round", "square")):
        Path("items.csv").write_text(table)
        features = {"shape": list(shapes), "size": "numeric"}
        stimuli = {"features": features, "categories": ["A", "B"], "items": "items.csv"}
        return workbench.run({"stimuli": stimuli, "schedule": [{"train": "a"}]}).responses

    clean = "id,shape,size,category,frequency\na,round,1.5,A,2.0\nb,square,-2.25,B,1\nc,round,_,B,1\n"
    saved = "ID;Shape;Size;Category;frequency\na;ROUND;1,5;a;2,0\nb;Square;\N{MINUS SIGN}2,25;B;1\nc;round;NA;b;1\n"
    assert responses(saved).equals(responses(clean))
    with pytest.raises(workbench.InputError, match="line 2: item 'a': 'ROUND' is not a declared value"):
        responses(saved, ["round", "Round", "Square"])
