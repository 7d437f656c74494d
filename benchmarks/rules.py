"""Time good tests beside a plain search on Python integers, and edits beside a rebuild.

uv run python benchmarks/rules.py --voting voting.csv

The file is the UCI Congressional Voting Records, with a header and the class in the column `party`. Without it,
the table is a simulated one of the same shape.
"""

import argparse
import time
from collections import Counter, defaultdict
from statistics import mean

import numpy as np
import pandas as pd

from workbench import GoodTests, InputError

PARTIES = "democrat", "republican"
EXPECTED = {
    "GMRTs": [319, 127],
    "support 3": [316, 125],
    "support 20": [178, 51],
    "? as a value": [437, 161],
    "GIRTs": [321, 148],
    "uncovered": [2, 3],
    "largest support": [219, 104],
    "right, wrong, undecided": [412, 18, 5],
}


def simulated():
    draw = np.random.default_rng(0)
    party = draw.random(435) < 0.4
    loyal = draw.random((435, 16)) < np.linspace(0.55, 0.97, 16)
    votes = np.where(draw.random((435, 16)) < 0.05, "?", np.where(loyal == party[:, None], "y", "n"))
    return pd.DataFrame(votes).add_prefix("vote ").assign(party=np.array(PARTIES)[party.astype(int)])


def plain(table, label):
    """Close-by-one on Python integers: each closed set is reached once, by adding values in a fixed order."""
    rows = [({*row.items()} - {("party", row["party"])}, row["party"]) for row in table.to_dict("records")]
    sides = [[own for own, party in rows if (party == label) == side] for side in (True, False)]
    values = sorted({value for own, _ in rows for value in own if value[1] != "?"})
    values.sort(key=lambda value: sum(value in own for own in sides[1]))
    pos, neg = ([sum(1 << i for i, own in enumerate(side) if v in own) for v in values] for side in sides)
    objects = [sum(1 << j for j, value in enumerate(values) if value in own) for own in sides[0]]
    everyone, found = [(1 << len(side)) - 1 for side in sides], set()

    def is_test(chosen):
        left = everyone[1]
        while chosen and left:
            left &= neg[(chosen & -chosen).bit_length() - 1]
            chosen &= chosen - 1
        return not left

    def visit(chosen, extent, against, start):
        for j in range(len(values)):
            if not chosen >> j & 1 and extent & pos[j] == extent:
                if j < start:
                    return
                chosen, against = chosen | 1 << j, against & neg[j]
        if not against:
            if not any(is_test(chosen & own) for i, own in enumerate(objects) if not extent >> i & 1):
                found.add((label, frozenset(value for j, value in enumerate(values) if chosen >> j & 1)))
            return
        for j in range(start, len(values)):
            if not chosen >> j & 1 and extent & pos[j]:
                visit(chosen | 1 << j, extent & pos[j], against & neg[j], j + 1)

    visit(0, *everyone, 0)
    return found


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def keys(model):
    return {rule.key for rule in model.rules()}


def edits(table):
    """Delete every row and every value, one at a time, and put it back."""
    model, seconds = GoodTests("party").fit(table), defaultdict(list)
    before = keys(model)
    for name, row in table.to_dict("index").items():
        seconds["delete a row"].append(timed(model.delete, name))
        seconds["add a row"].append(timed(model.add, row, name))
    for attribute in table.columns.drop("party"):
        for value in "yn":
            holders = table.index[table[attribute] == value].tolist()
            seconds["delete a value"].append(timed(model.delete_value, attribute, value))
            seconds["add a value"].append(timed(model.add_value, attribute, value, holders))
    assert keys(model) == before
    return seconds


def counts(table):
    def each(measure, **settings):
        model = GoodTests("party", **settings).fit(table)
        return [measure(model.rules(party)) for party in PARTIES]

    outcomes, uncovered = Counter(), table.party[list(GoodTests("party").fit(table).uncovered())]
    for fold in range(10):
        held = table.index % 10 == fold
        answers = GoodTests("party").fit(table[~held]).predict(table[held])
        outcomes.update(a and a == party for a, party in zip(answers, table.party[held], strict=True))
    return {
        "GMRTs": each(len),
        "support 3": each(len, min_support=3),
        "support 20": each(len, min_support=20),
        "? as a value": each(len, missing=()),
        "GIRTs": each(lambda rules: sum(len(rule.girts) for rule in rules)),
        "uncovered": [(uncovered == party).sum() for party in PARTIES],
        "largest support": each(lambda rules: rules[0].support),
        "right, wrong, undecided": [outcomes[True], outcomes[False], outcomes[None]],
    }


def refuse(table):
    try:
        GoodTests(0).fit(table)
    except InputError:
        return
    raise AssertionError("the table was not refused")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voting", metavar="FILE")
    file = parser.parse_args().voting
    table = pd.read_csv(file, dtype=str) if file else simulated()
    assert not file or counts(table) == EXPECTED
    assert keys(GoodTests("party").fit(table)) == {*plain(table, party) for party in PARTIES}
    slow = min(sum(timed(plain, table, party) for party in PARTIES) for _ in range(2))
    rebuild = min(timed(GoodTests("party").fit, table) for _ in range(20))
    listed = min(timed(lambda: GoodTests("party").fit(table).rules()) for _ in range(20))
    rounds = [edits(table) for _ in range(5)]
    seconds = {kind: np.min([own[kind] for own in rounds], axis=0) for kind in rounds[0]}  # each edit's best
    means = {kind: mean(times) for kind, times in seconds.items()}
    # A row is positive for one class and negative for the other, so its two edits are four of the six kinds.
    six = (sum(means.values()) + means["add a row"] + means["delete a row"]) / 6
    means |= {
        "mean of all these edits": mean(*times for times in seconds.values()),
        "mean of the six kinds": six,
    }
    print(f"| {'voting' if file else 'simulated'} table, both classes | time | ratio |\n|---|---|---|")
    print(f"| plain search on Python integers | {1000 * slow:.0f} ms | |")
    print(f"| `fit` | {1000 * rebuild:.2f} ms | 1/{slow / rebuild:.0f} of the plain search |")
    print(f"| `fit` and `rules` | {1000 * listed:.2f} ms | 1/{slow / listed:.0f} of the plain search |")
    for kind, taken in means.items():
        print(f"| {kind} | {1000 * taken:.3f} ms | 1/{rebuild / taken:.0f} of `fit` |")
    for shape in (500, 21), (5000, 31):
        noise = pd.DataFrame(np.random.default_rng(0).integers(2, size=shape))
        print(
            f"| refusing a random table of {shape[0]:,} × {shape[1] - 1} | {timed(refuse, noise):.2f} s | |"
        )


if __name__ == "__main__":
    main()
