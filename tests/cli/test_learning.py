import io
import json
from pathlib import Path

import pandas as pd
import pytest

from workbench import Cobweb, tables

PETS = """name,weight,code,legs,cover,kind
rex,30.5,01,4,fur,=dog
fido,22,01,4,fur,=dog
tweety,0.1,02,2,feathers,bird
polly,NA,02,2,NA,bird
"""


@pytest.fixture
def learned(cli):
    Path("pets.csv").write_text(PETS)
    return cli(
        "learn", "pets.csv", "--label", "kind", "--id", "name", "--nominal", "legs", "--out", "pets.tree"
    )


def test_learn_and_show(cli, learned):
    assert learned.stdout == "Learned 4 rows.\nNominal: code, legs, cover, kind\nNumeric: weight\n"
    assert "code=02, legs=2, kind=bird  [polly]" in cli("tree", "pets.tree").stdout
    assert cli("tree", "pets.tree", "--out", "pets.json").returncode == 0
    assert json.loads(Path("pets.json").read_text())["concepts"][0]["means"] == {
        "weight": pytest.approx(52.6 / 3)
    }


def test_predict(cli, learned):
    Path("new.csv").write_text("note;weight;cover;kind\n007;25,5;fur;\nb;;feathers;\nc;0,1;feathers;bat\n")
    filled = pd.read_csv(io.StringIO(cli("predict", "pets.tree", "new.csv").stdout), dtype=str)
    assert filled.note.tolist() == ["007", "b", "c"]
    assert filled.kind.tolist() == ["'=dog", "bird", "bat"]
    assert filled.predicted_kind.tolist() == ["'=dog", "bird", "bird"]
    expected = Cobweb.load("pets.tree").infer({"weight": 25.5, "cover": "fur"}).max(axis=1)[0]
    assert float(filled.probability_kind[0]) == expected
    assert (
        cli("predict", "pets.tree", "pets.csv", "--column", "weight", "--out", "weights.csv").returncode == 0
    )
    weights = pd.read_csv("weights.csv")
    assert weights.weight.tolist() == [30.5, 22, 0.1, weights.predicted_weight[3]]


def test_predict_matches_letter_case_and_says_what_it_left_out(cli, learned, caplog):
    Path("typed.csv").write_text("Weight,COVER\n25,Fur\n0.2,scales\n")
    Path("clean.csv").write_text("weight,cover\n25,fur\n0.2,\n")
    typed, clean = (tables.fill(Cobweb.load("pets.tree"), Path(name)) for name in ("typed.csv", "clean.csv"))
    assert typed.probability_kind.tolist() == clean.probability_kind.tolist()
    assert caplog.messages[:2] == [
        "typed.csv: it lacks code, legs, which the tree learned",
        "typed.csv: in cover, left out as never learned: scales",
    ]


def test_values_that_are_nearly_alike_are_refused_unless_taken_as_typed(cli):
    Path("t.csv").write_text("size,gene\n1,AA\n1.,NaN\n2,nan\n3,Aa\n")
    assert (
        "t.csv, line 5: gene is 'Aa' here and 'AA' elsewhere"
        in cli("learn", "t.csv", "--out", "t.npz").stderr
    )
    cli("learn", "t.csv", "--out", "t.npz", "--as-typed")
    assert list(Cobweb.load("t.npz").vocabulary.numbers["gene"]) == ["AA", "Aa"]


def test_whole_codes_are_one_value_however_they_are_written(caplog):
    Path("t.csv").write_text("legs,kind\n4,dog\n4.0,dog\n2,bird\n,bird\n")
    model = tables.learn(Path("t.csv"), "kind", ["legs"])
    assert list(model.vocabulary.numbers["legs"]) == [4, 2]
    assert model.predict([{"legs": 4}, {"legs": 2.0}]).tolist() == ["dog", "bird"]
    assert tables.fill(model, Path("t.csv")).predicted_kind.tolist()[:3] == ["dog", "dog", "bird"]
    assert tables.fill(model, Path("t.csv"), "legs").legs[3] == "2"
    assert not caplog.text


@pytest.mark.parametrize(
    ("other", "refused"), [("850", True), ("900,5", True), ("0.850", False), ("2", False), ("2.500", False)]
)
def test_a_point_that_may_mark_thousands(cli, other, refused):
    Path("t.csv").write_text(f"time;kind\n{other};a\n1.200;b\n")
    done = cli("learn", "t.csv", "--out", "t.npz")
    assert done.returncode == 2 * refused
    assert ("line 3: the point in time '1.200' is ambiguous; write 1200 or 1.2000" in done.stderr) == refused


def test_na_is_missing_except_among_codes_like_it():
    Path("r.csv").write_text('"","region","size","kind"\n"1","EU",1,"a"\n"2",NA,#N/A,"b"\n"3",NA,9,NA\n')
    model = tables.learn(Path("r.csv"), "kind")
    assert model.vocabulary.numbers == {"region": {"EU": 0, "NA": 1}, "kind": {"a": 0, "b": 1}}
    assert model.vocabulary.numeric == ["size"]
    assert tables.fill(model, Path("r.csv")).kind.tolist() == ["a", "b", "b"]
    assert tables.fill(model, Path("r.csv"), "region").region.tolist() == ["EU", "NA", "NA"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("learn inf.csv --out new", "inf.csv, line 3: weight 'inf' is not a number"),
        ("predict pets.tree inf.csv", "inf.csv, line 3: weight 'inf' is not a number"),
        ("learn pets.csv --out pets.tree", "pets.tree exists"),
        ("learn pets.csv --label kin --out new", "did you mean 'kind'"),
        ("learn pets.csv --set prior=0 --out new", "prior must be at least"),
        ("learn none.csv --out new", "none.csv: No such file"),
        ("tree short.tree", "short.tree: cut short"),
        ("tree pets.tree --trial 3", "is a saved tree"),
        ("predict pets.csv pets.csv", "not a saved tree"),
        ("predict pets.tree other.csv", "none of the columns that the tree learned"),
        ("predict pets.tree pets.csv --column wieght", "did you mean 'weight'"),
    ],
)
def test_mistakes(cli, learned, command, message):
    Path("inf.csv").write_text(PETS.replace("22", "inf"))
    Path("other.csv").write_text("kind,x\nbird,1\n")
    Path("short.tree").write_bytes(Path("pets.tree").read_bytes()[:500])
    done = cli(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert not Path("new").exists()
