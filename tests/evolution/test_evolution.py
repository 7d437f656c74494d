import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import naive_prenatal as naive
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import workbench
from workbench.competitive.generator import GENES, Generator
from workbench.evolution.api import Plan
from workbench.evolution.breeding import GENERATORS, Species
from workbench.evolution.conditions import replicate
from workbench.evolution.configuration import Search, source_of
from workbench.evolution.search import Searches, dice
from workbench.evolution.tables import conclusions
from workbench.evolution.world import Score, World

QUICK = {"evolution.generations": 3, "evolution.population": 6, "test_lives": 4}
SETS = [word for key, value in QUICK.items() for word in ("--set", f"{key}={value}")]


@pytest.fixture(scope="module")
def plan():
    return Plan.read(source_of("prenatal_digits"), QUICK)


@pytest.fixture(scope="module")
def findings():
    return workbench.evolve(settings=QUICK, replications=2)


def test_the_division_of_the_digits(plan):
    parts = plan.dataset.parts(plan.spec.split, 1)
    assert list(map(len, parts)) == [1074, 359, 364]
    assert sorted(np.concatenate(parts)) == list(range(1797))
    assert set(parts[2]) != set(plan.dataset.parts(plan.spec.split, 2)[2])
    assert set(plan.dataset.pixels.ravel()) == {0, 1}


@pytest.mark.parametrize("learner", ["plain", "annealed", "centred"])
def test_lives_equal_plain_numpy(plan, learner):
    world = World(plan.spec, learner, 3, plan.dataset)
    lives = world.lives(2, "twin")
    for genome in GENERATORS.founders(dice(world, 3, "twin")):
        born = world.biased(genome, lives)
        grown = world.grown(born, lives)
        assert born[1] == pytest.approx(
            naive.gestate(lives.weights[1], genome, lives.luck[1], 0.3, world.mean)
        )
        assert grown[1] == pytest.approx(
            naive.learn(born[1], world.training.inputs[lives.orders[1]], world.rates)
        )
        assert np.linalg.norm([lives.weights, born, grown], axis=-1) == pytest.approx(1, abs=1e-12)
        assert world.fitness(born, lives) == pytest.approx(naive.fitness(world, genome, lives))
    assert (np.sort(lives.orders.reshape(6, -1)) == np.arange(1074)).all()


def test_a_score_by_hand():
    """The first unit ties, the second shares its label, and the third has none."""
    score = Score(np.array([[[5, 5], [9, 0], [0, 0]]]), np.array([[[1, 2], [2, 0], [1, 2]]]))
    assert (score.labels.tolist(), score.accuracy, score.dead) == ([[0, 0, -1]], 3 / 8, 1)
    assert score.confusions.tolist() == [[0.75, 0, 0.25], [0.5, 0, 0.5]]
    assert score.separation(0, 1).tolist() == [0.5]


def test_breeding_has_the_stated_rates(plan):
    world = World(plan.spec, "plain", 1, plan.dataset)
    luck, middle = dice(world, 1000, "test"), np.tile((GENERATORS.low + GENERATORS.high) / 2, (8, 1))
    assert {len(genome) for genome in GENERATORS.founders(luck)} == set(range(4, 13))
    children = GENERATORS.next_generation([middle] * 1000, Search(resize=0), luck)
    steps = (np.array(children) - middle) / (GENERATORS.high - GENERATORS.low)
    assert not steps[:2].any()
    assert ((steps != 0).mean(), steps[steps != 0].std()) == pytest.approx((0.15, 0.1), abs=0.005)
    sizes = np.array([len(child) for child in GENERATORS.next_generation([middle] * 1000, Search(), luck)])
    assert [(sizes == size).mean() for size in (7, 9)] == pytest.approx([0.09, 0.09], abs=0.025)
    # Each parent's genes are its rank, so a child shows who its parents were.
    ranked = [np.full((20, 1), rank / 1000) for rank in range(1000)]
    children = np.array(Species.of_weights(20, 1).next_generation(ranked, Search(mutation=0), luck))
    assert children.mean() == pytest.approx(1 / 4, abs=0.02)  # the least of three uniform draws
    assert (np.ptp(children, axis=1) > 0).mean() == pytest.approx(0.5, abs=0.05)


def test_genomes_stay_within_their_limits(plan):
    world = World(plan.spec, "plain", 1, plan.dataset)
    genomes, sizes = GENERATORS.founders(dice(world, 40, "limits")), set()
    for start in 1, 16:
        genomes = [np.resize(genome, (start, len(GENES))) for genome in genomes]
        wild = Search(mutation=1, spread=1, resize=0.5)
        genomes = GENERATORS.next_generation(genomes, wild, dice(world, 40, "limits", start))
        sizes |= {len(Generator.of(genome, plan.spec.prenatal).gaussians) for genome in genomes}
    assert sizes == {1, 2, 15, 16}


def test_a_seed_gives_the_same_results_alone_and_on_any_threads(findings):
    again = workbench.evolve(settings=QUICK, seed=2, replications=1, learners="annealed", jobs=1)
    for name in "scores", "fitness", "confusions", "champions":
        own = findings.tables[name].query("learner == 'annealed' and seed == 2").reset_index(drop=True)
        pd.testing.assert_frame_equal(own, again.tables[name], check_exact=True)
    assert findings.files["champion_plain_1.json"] != findings.files["champion_plain_2.json"]


@pytest.mark.parametrize("learner", ["plain", "centred"])
def test_the_test_images_choose_nothing(plan, learner):
    data, test = plan.dataset, plan.dataset.parts(plan.spec.split, 1)[2]
    pixels = data.pixels.copy()
    pixels[test] = np.random.default_rng(0).permuted(pixels[test])  # so the labels no longer fit either
    with ThreadPoolExecutor(1) as pool:
        clean, scrambled = (
            replicate(Searches(World(plan.spec, learner, 1, each), pool), each)
            for each in (data, data._replace(pixels=pixels))
        )
    for name, outcome in clean.searches.items():
        assert np.array_equal(outcome.champion, scrambled.searches[name].champion)
        assert outcome.history.shape == (3, 6)  # the same budget
        assert scrambled.grown[name].accuracy < 0.15 < clean.grown[name].accuracy


def test_the_summary_and_its_words(findings):
    scores = findings.scores.query("learner == 'plain'").pivot(
        index="seed", columns="condition", values="accuracy"
    )
    lead = scores["evolved generator"] - scores["unbiased"]
    row = findings.summary.iloc[0]
    margin = 12.7062 * lead.std() / 2**0.5
    assert (row.lead_low, row.lead_high) == pytest.approx(
        (lead.mean() - margin, lead.mean() + margin), abs=1e-5
    )
    assert len(scores.columns) == 6
    clear = findings.summary.assign(
        lead_low=lambda rows: rows.lead - 0.001, lead_high=lambda rows: rows.lead + 0.001
    )
    assert "helps" in conclusions(clear)["plain"]
    assert "sample images" in conclusions(clear)["plain"].partition("It loses to")[2].partition(".")[0]
    assert "no clear difference" in conclusions(clear.assign(lead_low=-1))["plain"]


def test_a_replay_is_the_life_that_was_scored(findings):
    lifetimes = workbench.Lifetimes(findings, "annealed", 2)
    course, scores = lifetimes.course("7", "9"), lifetimes.own("scores").set_index("condition")
    means = course.groupby(["moment", "condition"]).accuracy.mean()
    for condition in "unbiased", "evolved generator":
        assert means[3222, condition] == pytest.approx(scores.accuracy[condition])
        assert means[0, condition] == pytest.approx(scores.at_birth[condition])
    assert means[-200].nunique() == 1
    units = lifetimes.stages(3)["Trained with the bias"].dropna()
    right = sum(unit.wins[int(unit.label)] for unit in units.itertuples())
    assert right / 364 == course.query("life == 3").accuracy.iloc[-1]


def test_the_command_saves_and_repeats(cli):
    done = cli("evolve", "prenatal_digits", *SETS, "--replications", 2, "--learner", "plain", "--out", "a")
    assert "evolved weights" in done.stdout
    assert Generator.from_json(Path("a/champion_plain_2.json").read_text(), "").patterns == 200
    assert cli("evolve", "a", "--out", "b").stdout == done.stdout
    assert {p.name: p.read_text() for p in Path("a").iterdir()} == {
        p.name: p.read_text() for p in Path("b").iterdir()
    }
    assert "earlier results" in cli("evolve", "a", "--out", "b").stderr
    Path("b/notes.txt").touch()
    cli("evolve", "a", "--out", "b", "--force", "--replications", 1)
    assert sorted(p.name for p in Path("b").glob("[cn]*[1-9s].[jt]*")) == [
        "champion_plain_1.json",
        "notes.txt",
    ]


def pictures(folder, count=10):
    draw = np.random.default_rng(0)
    for name in "across", "down":
        (own := Path(folder) / name).mkdir(parents=True)
        for number in range(count):
            picture = draw.integers(200, 256, (24, 16, 3), np.uint8)
            picture[np.s_[10:14] if name == "across" else np.s_[:, 6:10]] = 0
            Image.fromarray(picture).save(own / f"{number}.png")


def test_ones_own_pictures(cli):
    pictures("study/bars")
    Path("study/bars.yaml").write_text("images: bars\ninvert: true\nside: 12\nreplications: 1\n")
    findings = workbench.evolve("study/bars.yaml", settings=QUICK, out="a")
    assert findings.summary.set_index("condition").accuracy["evolved generator"] > 0.5
    lifetimes = workbench.Lifetimes(findings)
    assert (lifetimes.patterns().shape[1:], lifetimes.similar_pair()) == ((12, 8), ("across", "down"))
    assert cli("evolve", "--images", "study/bars", *SETS, "--replications", 1).returncode == 0
    Path("study/bars/down/0.png").unlink()
    assert "not those of the saved evolution" in cli("evolve", "a").stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("images: digits\nevolution:\n  populaton: 9", "e.yaml, line 3: unknown key 'populaton'"),
        ("images: digits\nevolution: {population: 2}", "line 2: the population must be larger"),
        ("images: digits\nsplit: {training: 0.8}", "line 2: training and validation must add up"),
        ("images: digits\nlearners:\n  a/b: {}", "line 3: 'a/b' will name a file"),
        ("images: digits\nlearners:\n  a: {rate: 2}", "line 3: rate must be at most 1"),
        ("images: digits\nformat: 2\nnew: 1", "line 2: format 2 is newer"),
        ("title: t\nimages: nowhere", "line 2: unknown images 'nowhere'"),
        ("images: few", "line 1: 'across' has 2 images, too few"),
        ("title: t", "the key 'images' is missing"),
    ],
)
def test_mistakes(cli, text, message):
    pictures("few", 2)
    Path("e.yaml").write_text(text)
    done = cli("evolve", "e.yaml")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_damaged_or_newer_generator_is_refused(findings):
    text = findings.files["champion_plain_1.json"]
    cases = {
        text[:-40]: "cut short",
        "[]": "not a generator",
        json.dumps(json.loads(text) | {"format": 2}): "newer",
    }
    for content, message in (cases | {text.replace('"x": ', '"x": 9'): r"gaussians\.0\.x"}).items():
        with pytest.raises(workbench.InputError, match=message):
            Generator.from_json(content, "g.json")


def test_the_bundled_configuration_is_listed_and_copied(cli):
    assert "prenatal_digits" in cli("list").stdout
    assert "workbench evolve prenatal_digits" in cli("run", "prenatal_digits").stderr
    assert "workbench evolve mine.yaml" in cli("new", "mine", "--from", "prenatal_digits").stdout
    assert Plan.read(source_of("mine.yaml")).spec == Plan.read(source_of("prenatal_digits")).spec
