from pathlib import Path

CALL = """
import numpy as np
from workbench.simulate.respond import respond
chosen = np.zeros(1, np.int32)
respond(np.array([[0.49, 0.51]]), np.ones(2, bool), np.arange(2), False, 1.0, 0.0, np.zeros(1), np.zeros((1, 2)), chosen)
print(chosen[0], sum(respond.stats.cache_hits.values()))
"""


def test_the_cache_is_used_and_notices_an_edit_to_a_callee(package_copy):
    assert [package_copy(CALL), package_copy(CALL)] == ["1 0", "1 1"]
    callee = Path("workbench/cobweb/concepts.py")
    callee.write_text(callee.read_text().replace("1e-10", "0.5"))
    assert package_copy(CALL) == "0 0"


def test_the_cache_notices_an_edit_to_a_shared_constant(package_copy):
    show = "from workbench.jit import cache_folder; print(cache_folder())"
    before, shared = package_copy(show), Path("workbench/cobweb/statistics.py")
    shared.write_text(shared.read_text().replace("MISSING = -1", "MISSING = -2"))
    assert package_copy(show) != before
