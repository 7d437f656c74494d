import gzip
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import workbench
from workbench import InputError
from workbench.design.design import Design

PIXELS = np.random.default_rng(0).integers(0, 256, (6, 5, 7), np.uint8)
LABELS = np.array([10, 10, 10, 2, 2, 2], np.uint8)


def experiment(images, **keys):
    design = {"stimuli": {"images": images}, "participants": 2, "models": {"nearest": {}}}
    return design | {"schedule": [{"train": "learning"}]} | keys


def stimuli(images):
    return Design.read(experiment(images)).groups[0].stimuli


def write_idx(name, array):
    content = bytes([0, 0, 8, array.ndim]) + struct.pack(f">{array.ndim}I", *array.shape) + array.tobytes()
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)


def write_pictures(images):
    for number, (image, label) in enumerate(zip(images, LABELS, strict=True)):
        Path(f"set/{label}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(f"set/{label}/{number}.png")


def test_the_bundled_digits_come_in_two_pools_that_share_no_image():
    digits = stimuli("mnist")
    tuning = np.array(digits.tags["pool"]) == "tuning"
    assert np.bincount(digits.codes[tuning, 0]).tolist() == [150] * 10
    assert np.bincount(digits.codes[~tuning, 0]).tolist() == [350] * 10
    assert len(np.unique(digits.numbers.reshape(5000, 784), axis=0)) == 5000
    assert digits.numbers_of(np.arange(5000)).mean() == pytest.approx(0.1313, abs=1e-4)


@pytest.mark.parametrize("kind", ["idx", "npz", "floats", "pictures"])
def test_every_format_gives_the_same_stimuli(kind):
    for pool, part, suffix in ("t10k", slice(4, 6), ""), ("train", slice(4), ".gz"):
        write_idx(f"idx/{pool}-images-idx3-ubyte{suffix}", PIXELS[part])
        write_idx(f"idx/{pool}-labels-idx1-ubyte{suffix}", LABELS[part])
    np.savez("npz.npz", images=PIXELS, labels=LABELS, pool=["train"] * 4 + ["test"] * 2)
    np.savez("floats.npz", images=PIXELS / 255, labels=LABELS.astype(str))
    write_pictures(PIXELS)
    found = stimuli({"idx": "idx", "pictures": "set"}.get(kind, f"{kind}.npz"))
    assert (found.image, found.categories) == ((5, 7, 1), ["2", "10"])
    assert found.values("category") == [str(label) for label in LABELS]
    assert np.array_equal(found.numbers_of(np.arange(6)), PIXELS.reshape(6, -1) / 255)
    assert found.tags == ({"pool": ["train"] * 4 + ["test"] * 2} if kind in ("idx", "npz") else {})


def test_pictures_in_colour():
    colour = np.stack([PIXELS, PIXELS // 2, 255 - PIXELS], axis=3)
    write_pictures(colour)
    assert np.array_equal(stimuli("set").numbers, colour)
    assert stimuli("set").ids[0] == "10/0.png"


@pytest.mark.parametrize("ink", [0, 255])
def test_a_figure_stays_visible_on_a_transparent_ground(ink):
    drawn = PIXELS > 127
    write_pictures(np.stack([*[np.full_like(PIXELS, ink)] * 3, drawn * np.uint8(255)], axis=3))
    assert np.array_equal(stimuli("set").numbers[..., 0], np.where(drawn, ink, 255 - ink))


def test_what_a_folder_leaves_out_is_named(caplog):
    write_pictures(PIXELS)
    Path("set/2/more").mkdir()
    Path("set/2/photo.heic").touch()
    assert len(stimuli("set").ids) == len(PIXELS)
    assert "2/more, 2/photo.heic" in caplog.text


def test_mistakes_in_files():
    def refused(images, message):
        with pytest.raises(InputError, match=message):
            stimuli(images)

    write_pictures([*PIXELS[:5], PIXELS[5, :4]])
    refused("set", r"5\.png: the images have mixed sizes: this is 4 × 7, and the first is 5 × 7")
    Path("set/2/5.png").write_text("no picture")
    refused("set", r"5\.png: cut short, damaged")
    refused("set/2", "no IDX files, and no folders of pictures")
    refused("sett", "did you mean 'set'")
    write_idx("a-images-idx3-ubyte", PIXELS)
    refused("a-images-idx3-ubyte", "a-labels-idx1-ubyte: No such file")
    write_idx("a-labels-idx1-ubyte", LABELS[:5])
    refused("a-images-idx3-ubyte", "6 images, but there are 5 labels")
    refused("a-labels-idx1-ubyte", "not an IDX file of images")
    Path("a-images-idx3-ubyte").write_bytes(Path("a-images-idx3-ubyte").read_bytes()[:-1])
    refused("a-images-idx3-ubyte", "cut short")
    Path("a-images-idx3-ubyte").write_bytes(bytes([0, 0, 8, 3]) + struct.pack(">3I", 10**9, 28, 28))
    refused("a-images-idx3-ubyte", "over the limit")
    for arrays, message in [
        ({"x": PIXELS}, "needs the arrays 'images' and 'labels'"),
        ({"images": PIXELS, "labels": LABELS[:2]}, "labels is shaped"),
        ({"images": np.full((6, 5, 7), np.inf), "labels": LABELS}, "a pixel is inf"),
        ({"images": PIXELS, "labels": LABELS.astype(object)}, "of another kind"),
        ({"images": PIXELS, "labels": LABELS, "trial": LABELS}, "built-in column"),
    ]:
        np.savez("set.npz", **arrays)
        refused("set.npz", message)
    Path("set.npz").write_bytes(Path("set.npz").read_bytes()[:100])
    refused("set.npz", r"set\.npz: cut short")


def test_a_saved_run_repeats_until_its_images_change():
    np.savez("set.npz", images=PIXELS, labels=LABELS)
    results = workbench.run(experiment("set.npz"), out="results")
    assert workbench.run("results").responses.equals(results.responses)
    np.savez("set.npz", images=PIXELS[::-1], labels=LABELS)
    with pytest.raises(InputError, match="not those that were run before"):
        workbench.run("results")


def test_a_copy_of_an_experiment_finds_its_images(cli):
    np.savez("set.npz", images=PIXELS, labels=LABELS)
    Path("old.yaml").write_text(json.dumps(experiment("set.npz")).replace('"', ""))
    assert cli("new", "elsewhere/new", "--from", "old.yaml").returncode == 0
    assert cli("check", "elsewhere/new.yaml").returncode == 0
