"""Good tests by enumeration, straight from their definitions. A table maps names to (values, class)."""

from itertools import combinations


def subsets(items):
    return [frozenset(part) for size in range(len(items) + 1) for part in combinations(items, size)]


def extent(table, label, values):
    return frozenset(name for name, (own, kind) in table.items() if kind == label and values <= own)


def is_test(table, label, values):
    refuted = any(values <= own for own, kind in table.values() if kind != label)
    return bool(extent(table, label, values)) and not refuted


def good_tests(table, min_support=1):
    """(class, GMRT) to (extent, GIRTs)."""
    found = {}
    for label in {kind for _, kind in table.values()}:
        parts = {*subsets(own) for own, kind in table.values() if kind == label}
        tests = {part: extent(table, label, part) for part in parts if is_test(table, label, part)}
        extents = set(tests.values())
        good = {test: rows for test, rows in tests.items() if not any(rows < other for other in extents)}
        for test, rows in good.items():
            if (
                test == frozenset.intersection(*(table[name][0] for name in rows))
                and len(rows) >= min_support
            ):
                girts = {
                    other
                    for other in good
                    if good[other] == rows and not any(other - {value} in tests for value in other)
                }
                found[label, test] = rows, girts
    return found


def scores(rules, values, by_girts):
    rows = {}
    for (label, gmrt), (covered, girts) in rules.items():
        if any(test <= values for test in (girts if by_girts else [gmrt])):
            rows[label] = rows.get(label, frozenset()) | covered
    return {label: len(covered) for label, covered in rows.items()}


def dependencies(table, attributes):
    def holds(chosen):
        return not any(
            all(dict(a).get(name) == dict(b).get(name) for name in chosen)
            for (a, first), (b, second) in combinations(table.values(), 2)
            if first != second
        )

    holding = [chosen for chosen in subsets(attributes) if holds(chosen)]
    return {chosen for chosen in holding if not any(other < chosen for other in holding)}
