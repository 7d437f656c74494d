import random
from collections import Counter

import naive_rules as naive
import numpy as np
import pandas as pd
import pytest
from examples import ROOT

from workbench import GoodTests, InputError


@pytest.fixture
def people():
    table = pd.read_csv(ROOT / "simulations/tables/naidenova.csv")
    return table.set_axis(table.index + 1)


def found(rules):
    answer = {
        rule.key: (frozenset(rule.rows), {frozenset(girt.items()) for girt in rule.girts}) for rule in rules
    }
    assert len(answer) == len(rules), "a rule is listed twice"
    return answer


def brief(rules):
    return [(rule.label, " ".join(rule.gmrt.values()), rule.rows) for rule in rules]


def test_naidenovas_table(people):
    model = GoodTests("Class").fit(people)
    assert brief(model.rules()) == [
        ("+", "Blond Blue", [1, 8]),
        ("+", "Tall Red Blue", [7]),
        ("-", "Brown", [2, 3, 5]),
        ("-", "Tall Hazel", [3, 4]),
        ("-", "Low Red Blue", [6]),
    ]
    girts = [[" ".join(girt.values()) for girt in rule.girts] for rule in model.rules()]
    assert girts == [["Blond Blue"], ["Tall Red"], ["Brown"], ["Hazel"], ["Low Red"]]
    assert model.dependencies() == [["Height", "Hair", "Eyes"]]
    assert [len(GoodTests("Class", support).fit(people).rules()) for support in (2, 3, 4)] == [3, 1, 0]
    assert brief(model.inside(3)) == brief(model.rules("-"))[:2]
    assert brief(model.containing({"Hair": "Red"}, "+")) == [("+", "Tall Red Blue", [7])]
    assert model.table.to_dict() == people.to_dict()


def test_classifying_shows_the_rules(people):
    model = GoodTests("Class").fit(people)
    decision = model.classify({"Height": "Tall", "Hair": "Red", "Eyes": "Hazel"})
    assert (decision.label, decision.scores) == ("-", {"+": 0, "-": 2})
    assert str(decision) == "-\n  if Height = Tall and Eyes = Hazel then - (support 2)"
    unusual = {"Height": "Low", "Hair": "Blond", "Eyes": "Hazel"}
    assert model.classify(unusual).label is None
    assert model.classify(unusual, girts=True).label == "-"
    assert model.predict(people).tolist() == people.Class.tolist()
    assert model.predict([unusual]).tolist() == [None]


class Editor:
    """A random table, edited in a model and in plain sets alike."""

    def __init__(self, seed):
        self.random = draw = random.Random(seed)
        self.attributes = "abcdef"[: draw.randint(1, 6)]
        self.sizes, self.classes = draw.randint(2, 3), "xyz"[: draw.randint(2, 3)]
        self.blanks, self.support = draw.choice([0, 0.1, 0.4]), draw.choice([1, 1, 2, 3])
        rows = [self.row() for _ in range(draw.randint(1, 14))]
        self.table = {name: self.plain(row) for name, row in enumerate(rows)}
        self.model = GoodTests(min_support=self.support).fit(rows)

    def row(self):
        draw = self.random
        cells = {
            a: "?" if draw.random() < self.blanks else draw.randrange(self.sizes) for a in self.attributes
        }
        return cells | {"class": draw.choice(self.classes)}

    def plain(self, row):
        return frozenset((a, v) for a, v in row.items() if a != "class" and v != "?"), row["class"]

    def add(self):
        row = self.row()
        self.table[self.model.add(row)] = self.plain(row)
        return True

    def delete(self):
        if self.table:
            self.model.delete(name := self.random.choice(list(self.table)))
            return self.table.pop(name)
        return None

    def change(self):
        if self.table:
            name, row = self.random.choice(list(self.table)), self.row()
            self.model.change(name, row)
            self.table[name] = self.plain(row)
        return self.table

    def used(self):
        return sorted({*values for values, _ in self.table.values()})

    def add_value(self):
        value = self.random.choice(self.attributes), self.random.randrange(5)
        lacking = [name for name, (own, _) in self.table.items() if value[0] not in dict(own)]
        if value in self.used() or not lacking:
            return False
        chosen = self.random.sample(lacking, self.random.randint(1, len(lacking)))
        self.model.add_value(*value, chosen)
        self.table |= {name: (self.table[name][0] | {value}, self.table[name][1]) for name in chosen}
        return True

    def delete_value(self):
        if not self.used():
            return False
        self.model.delete_value(*(value := self.random.choice(self.used())))
        self.table = {name: (own - {value}, label) for name, (own, label) in self.table.items()}
        return True

    def check_queries(self, expected):
        model, table = self.model, self.table
        assert set(map(frozenset, model.dependencies())) == naive.dependencies(table, self.attributes)
        covered = {*rows for rows, _ in expected.values()}
        assert model.uncovered() == {
            name: [other for other, (values, kind) in table.items() if kind != label and own <= values]
            for name, (own, label) in table.items()
            if name not in covered
        }
        for name, (own, _) in table.items():
            assert {rule.key for rule in model.inside(name)} == {key for key in expected if key[1] <= own}
        for value in self.used():
            assert {rule.key for rule in model.containing(dict([value]))} == {
                k for k in expected if value in k[1]
            }
        for girts in False, True:
            scores = naive.scores(expected, self.plain(row := self.row())[0], girts)
            best = [label for label in scores if scores[label] == max(scores.values())]
            decision = model.classify(row, girts=girts)
            assert {label: score for label, score in decision.scores.items() if score} == scores
            assert decision.label == (best[0] if len(best) == 1 else None)


@pytest.mark.parametrize("batch", range(4))
def test_rules_equal_brute_force_after_every_edit(batch):
    """An object is positive for one class and negative for the others, so these are all six kinds of edit."""
    done = Counter()
    for seed in range(50 * batch, 50 * batch + 50):
        editor = Editor(seed)
        assert found(editor.model.rules()) == naive.good_tests(editor.table, editor.support)
        for _ in range(20):
            edit = editor.random.choice(["add", "add", "delete", "change", "add_value", "delete_value"])
            done[edit] += bool(getattr(editor, edit)())
            expected = naive.good_tests(editor.table, editor.support)
            assert found(editor.model.rules()) == expected, (seed, edit)
        editor.check_queries(expected)
    assert min(done.values()) > 50


def test_sets_of_several_words():
    """Past 64 rows and 64 values, grown one at a time and shrunk again."""
    draw = np.random.default_rng(0)
    table = pd.DataFrame(
        {a: draw.integers(size, size=200) for a, size in zip("abcd", (70, 60, 4, 3), strict=True)}
    )
    table["class"] = draw.integers(3, size=200)

    def expected(rows):
        records = rows.to_dict("index").items()
        return naive.good_tests({n: (frozenset([*r.items()][:-1]), r["class"]) for n, r in records})

    model = GoodTests().partial_fit(table)
    assert found(model.rules()) == found(GoodTests().fit(table).rules()) == expected(table)
    model.delete_value("d", 1)
    model.add_value("d", 1, table.index[table.d == 1])
    assert found(model.rules()) == expected(table)
    other = table[60:].assign(c=lambda rows: rows.c.where(rows.index % 7 > 0, 9))
    assert found(model.update(other).rules()) == expected(other)


def explosive(k):
    """2^k GMRTs from 3k rows."""
    positives = [{a: int(a != zero) for a in range(2 * k)} | {"class": "+"} for zero in range(2 * k)]
    return positives + [{a: int(a // 2 != pair) for a in range(2 * k)} | {"class": "-"} for pair in range(k)]


def test_an_explosion_is_refused_and_changes_nothing(people):
    assert len(GoodTests().fit(explosive(10)).rules("+")) == 1024
    model = GoodTests().fit(people.rename(columns={"Class": "class"}))
    before = model.rules(), model.table.to_dict()
    for learn in model.fit, model.partial_fit, model.update:
        with pytest.raises(
            InputError, match=r"more than 10,000 rules.*fewer attributes or a higher min_support"
        ):
            learn(explosive(15))
        assert (model.rules(), model.table.to_dict()) == before
    with pytest.raises(InputError, match="more than 1,000 steps"):
        GoodTests(max_steps=1000).fit(explosive(8))


def test_a_refused_edit_changes_nothing():
    *rows, last = explosive(6)
    model = GoodTests(max_rules=60).fit(rows)
    before = model.rules(), model.table.to_dict()
    with pytest.raises(InputError, match="more than 60 rules"):
        model.add(last)
    assert (model.rules(), model.table.to_dict()) == before
    assert model.add(rows[0]) == len(rows)


def test_girts_and_dependencies_have_limits_too():
    rows = [*explosive(8)[16:], dict.fromkeys(range(16), 1) | {"class": "+"}]
    assert len(GoodTests().fit(rows).rules("+")[0].girts) == 256
    model = GoodTests(max_rules=100).fit(rows)
    with pytest.raises(InputError, match="more than 100 irredundant tests"):
        model.rules("+")[0].to_dict()
    with pytest.raises(InputError, match="more than 100 functional dependencies"):
        model.dependencies()


def test_awkward_tables():
    same = [{"a": 1, "class": "x"}, {"a": 1, "class": "y"}, {"a": 2, "class": "y"}, {"a": 2, "class": "y"}]
    model = GoodTests().fit(same)
    assert [(rule.gmrt, rule.support) for rule in model.rules()] == [({"a": 2}, 2)]
    assert (model.uncovered(), model.dependencies()) == ({0: [1], 1: [0]}, [])
    alone = GoodTests().fit(same[1:])
    assert ([rule.gmrt for rule in alone.rules()], alone.dependencies()) == ([{}], [[]])
    for blank in None, np.nan, pd.NA, "", "?":
        rows = [{"a": blank, "class": "x"}, {"a": "b", "class": "y"}]
        assert GoodTests().fit(rows).uncovered() == GoodTests().partial_fit(rows).uncovered() == {0: [1]}
    assert len(GoodTests(missing=()).fit(rows).rules()) == 2
    empty = GoodTests()
    assert (empty.rules(), empty.uncovered(), empty.classify({}).label, len(empty.table)) == ([], {}, None, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.fit([{"Hair": "Red", "Clas": "+"}]), "did you mean 'Clas'"),
        (lambda m: m.fit([{"Hair": "Red", "Class": "?"}]), "the row '0' has no Class"),
        (lambda m: m.add({"Hair": "Red"}), "has no Class"),
        (lambda m: m.add({"Hair": ["Red"], "Class": "+"}), "not a single value"),
        (lambda m: m.add({"Hair": "Red", "Class": "+"}, 3), "named '3' already"),
        (lambda m: m.delete(9), "no row is named 9"),
        (lambda m: m.change(1, {"Class": None}), "the row has no Class"),
        (lambda m: m.add_value("Hair", "Red", [1]), "Hair is Blond already in row 1"),
        (lambda m: m.add_value("Hair", "Blond", [2]), "in use"),
        (lambda m: m.add_value("Class", "0", [2]), "other than the label"),
        (lambda m: m.delete_value("Hair", "red"), "did you mean 'Red'"),
        (lambda m: m.classify({"hair": "Red"}), "did you mean 'Hair'"),
        (lambda m: m.predict([{"size": 1}]), "unknown attribute 'size'"),
        (lambda m: m.add({"hair": "Red", "Class": "+"}), "'hair'; did you mean 'Hair'"),
        (lambda m: m.add({"Height": "low", "Class": "+"}), "'low' here and 'Low' elsewhere"),
        (lambda m: m.change(1, {"Hair": "Brown "}), "'Brown ' here"),
        (lambda m: m.change(1, {"class": "-"}), "did you mean 'Class'"),
        (lambda m: m.change(1, {"Class": "- "}), "'- ' here"),
        (lambda m: m.add_value("Eye", "Green", [1]), "'Eye'; did you mean 'Eyes'"),
        (lambda m: m.classify({"Hair": "brown"}), "'brown' here"),
        (lambda m: m.predict([{"Hair": "brown"}]), "Hair is 'brown' here"),
        (lambda m: m.predict([{"Hair": "Red", "Eye": "Blue"}]), "did you mean 'Eyes'"),
        (lambda m: m.fit([{"a": "X", "Class": "+"}, {"a": "x", "Class": "-"}]), "a is 'x' here"),
        (lambda m: m.update([{"a": "X", "Class": "+"}, {"a": "x", "Class": "-"}]), "'x' here"),
        (lambda m: m.rules("*"), "unknown class"),
        (lambda m: GoodTests(min_support=0), "min_support must be at least 1"),
    ],
)
def test_mistakes(people, call, message):
    model = GoodTests("Class").fit(people)
    before = model.rules()
    with pytest.raises(InputError, match=message):
        call(model)
    assert model.rules() == before


def test_what_is_no_slip(people):
    model = GoodTests("Class").fit(people)
    model.add_value("Glasses", "yes", rows=1)
    assert model.table.Glasses.dropna().to_dict() == {1: "yes"}
    lower = people.assign(Hair=people.Hair.str.lower())
    assert found(model.update(lower).rules()) == found(GoodTests("Class").fit(lower).rules())
    with pytest.raises(InputError, match="as_typed=True"):
        model.change(1, {"Hair": "Red"})
    model = GoodTests("Class", as_typed=True).fit(people)
    name = model.add({"hair": "Red", "Height": "low", "Class": "+"})
    assert model.inside(name)[0].gmrt == {"Height": "low", "hair": "Red"}
