import json
from pathlib import Path

import pytest
from examples import ROOT

TABLE = ROOT / "simulations/tables/naidenova.csv"


def test_rules_are_readable(cli):
    lines = cli("rules", TABLE, "--label", "Class").stdout.splitlines()
    assert lines[:6] == [
        "Class = +: 3 rows, 2 rules",
        "  if Hair = Blond and Eyes = Blue then Class = +",
        "    support 2: rows 1, 8",
        "  if Height = Tall and Hair = Red and Eyes = Blue then Class = +",
        "    support 1: row 7",
        "    enough: Height = Tall and Hair = Red",
    ]


def test_json_and_the_subtasks(cli):
    def rules(*options):
        return json.loads(cli("rules", TABLE, "--label", "class", "--format", "json", *options).stdout)

    hazel = {"Height": "Tall", "Eyes": "Hazel"}
    assert rules()[3] == {
        "class": "-",
        "gmrt": hazel,
        "girts": [{"Eyes": "Hazel"}],
        "support": 2,
        "rows": [3, 4],
    }
    assert [rule["rows"] for rule in rules("--inside", 3)] == [[2, 3, 5], [3, 4]]
    assert [rule["rows"] for rule in rules("--containing", "Hair=Red")] == [[7], [6]]
    assert rules("--min-support", 4) == []
    assert rules("--dependencies") == [["Height", "Hair", "Eyes"]]


def test_a_table_as_a_spreadsheet_saves_it(cli):
    Path("t.csv").write_text("People;;;\n\n" + TABLE.read_text().replace(",", ";").replace("\n", "\r\n"))
    assert cli("rules", "t.csv", "--label", "Class").stdout == cli("rules", TABLE, "--label", "Class").stdout


def test_conflicts_names_and_question_marks(cli):
    Path("t.csv").write_text("who,vote,party\nAda,?,x\nBo,y,z\n")
    command = "rules", "t.csv", "--label", "party", "--id", "who"
    assert "row Ada: another class has all its values, in Bo" in cli(*command).stdout
    assert "if vote = ? then party = x" in cli(*command, "--missing", "").stdout


def test_classifying(cli):
    Path("new.csv").write_text("height,hair,eyes\nTall,Red,Hazel\nLow,Blond,Hazel\n")
    command = "rules", TABLE, "--label", "Class", "--classify", "new.csv"
    assert cli(*command).stdout.splitlines()[1:] == [
        "Tall,Red,Hazel,-,if Height = Tall and Eyes = Hazel then - (support 2)",
        "Low,Blond,Hazel,,",
    ]
    assert cli(*command, "--girts").stdout.splitlines()[2].startswith("Low,Blond,Hazel,-,")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,kind\n1,x\n", [], "t.csv, line 1: it needs a column 'class'"),
        ("a,class\n1,x\n2,\n", [], "t.csv, line 3: the row has no class"),
        ("a,class\nBlue,x\nblue,y\n", [], "line 3: a is 'blue' here and 'Blue' elsewhere"),
        ("a,class\nBlue,x\nBlue.,y\n", [], "a is 'Blue.' here"),
        ("a,class\n1,x\n1,y\n", ["--id", "a"], "line 3: a '1' is on line 2 too"),
        ("a,class\n1,x\n2,y\n", ["--max-rules", 1], "t.csv: there are more than 1 rules"),
        ("a,class\n1,x\n2,y\n", ["--inside", 3], "unknown row '3'"),
        ("a,class\n1,x\n2,y\n", ["--containing", "a=3"], "unknown value of a '3'"),
    ],
)
def test_mistakes(cli, content, options, message):
    Path("t.csv").write_text(content)
    done = cli("rules", "t.csv", "--label", "class", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("name", ["Eye", "Eye colour"])
def test_a_misnamed_column_to_classify(cli, name):
    Path("new.csv").write_text(f"Height,Hair,{name}\nTall,Blond,Blue\n")
    command = "rules", TABLE, "--label", "Class", "--classify", "new.csv"
    assert f"new.csv: unknown attribute '{name}'; did you mean 'Eyes'" in cli(*command).stderr
    done = cli(*command, "--as-typed")
    assert done.stdout.splitlines()[1] == "Tall,Blond,Blue,,"
    assert "new.csv has no Eyes" in done.stderr


def test_values_as_typed(cli):
    Path("t.csv").write_text("gene,class\nAa,x\nAA,y\n")
    assert "if gene = AA then class = y" in cli("rules", "t.csv", "--label", "class", "--as-typed").stdout
