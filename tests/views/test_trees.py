"""Folding, and trees as files."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from examples import experiment

import workbench
from workbench.charts.folding import fold


@pytest.mark.parametrize("seed", range(8))
def test_a_folded_tree_accounts_for_every_instance_and_shows_what_is_asked_for(seed):
    rng = random.Random(seed)
    rows = pd.DataFrame(np.random.default_rng(seed).choice(list("ab"), (600, 6)))
    taxonomy = workbench.Cobweb(alpha=[0.01, 1, 2, 50][seed % 4]).fit(rows).taxonomy()
    revealed = rng.sample(range(len(taxonomy)), 4)
    nodes = fold(taxonomy, 16, opened=rng.sample(range(len(taxonomy)), 2), revealed=revealed)
    tips = [node for node in nodes if node.tip]
    assert sum(node.rest or taxonomy.counts[node.concept] for node in tips) == 600
    assert [node.row for node in tips] == list(range(len(tips)))
    assert len(tips) < 70
    assert set(revealed) <= {node.concept for node in nodes}
    for node in (node for node in nodes[1:] if not node.rest):
        assert taxonomy.path(node.concept)[-2 - node.skipped] == nodes[node.parent].concept


def test_opening_again_and_again_reaches_every_concept():
    taxonomy, opened = workbench.replay("smith_minda").taxonomy(150), []
    while folded := [n for n in fold(taxonomy, 10, opened=opened) if n.tip and taxonomy.children[n.concept]]:
        opened.append(folded[0].concept)
        assert len(opened) < len(taxonomy)
    assert len(fold(taxonomy, 10, opened=opened)) == len(taxonomy)


def test_a_concepts_members_and_distributions():
    taxonomy = workbench.replay("shapes").taxonomy()
    for concept in range(len(taxonomy)):
        under = [
            name
            for name, leaf in zip(taxonomy.names, taxonomy.leaves, strict=True)
            if concept in taxonomy.path(leaf)
        ]
        assert sorted(taxonomy.instances(concept).item) == sorted(under)
        assert taxonomy.distributions(concept).groupby("attribute").share.sum().tolist() == pytest.approx(
            [1] * 3
        )


@pytest.mark.parametrize("seed", range(5))
def test_the_toy_uses_all_four_operators(seed):
    replay = workbench.replay("shapes", seed=seed)
    actions = {trial: set(replay.decisions(trial).action) for trial in range(1, 12)}
    trials = {
        name: [t for t in actions if name in actions[t]] for name in ("create", "insert", "merge", "split")
    }
    assert (trials["create"], trials["insert"][0], trials["merge"], trials["split"]) == (
        [3],
        4,
        [5, 10],
        [7, 11],
    )


def test_a_search_adds_up_to_the_response_that_was_given():
    row = (
        workbench.run("hayes_roth", participants=1)
        .responses.query("phase == 'test' and item == '112'")
        .iloc[0]
    )
    search = workbench.replay("hayes_roth").search({"age": "1", "education": "1", "marital_status": "2"})
    assert (search.found.weight @ search.p).tolist() == pytest.approx(search.mixture.tolist())
    assert search.mixture.club1 / search.mixture[["club1", "club2"]].sum() == pytest.approx(row.p_club1)
    assert search.familiarity == pytest.approx(row.familiarity)


def test_tree_files(cli):
    Path("e.yaml").write_text(yaml.safe_dump(experiment(items={"a1": {"id": "<script>x</script>"}})))
    for suffix in "svg", "pdf", "html":
        assert cli("tree", "e.yaml", "--out", f"t.{suffix}").returncode == 0
    assert Path("t.pdf").read_bytes().startswith(b"%PDF")
    for text in Path("t.svg").read_text(), Path("t.html").read_text():
        assert "&lt;script&gt;x" in text
        assert "<script" not in text
        assert "src=" not in text
