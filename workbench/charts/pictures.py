"""Arrays as pictures inside charts."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image

from workbench.charts.style import Chart


def data_url(picture: NDArray[Any], side: int = 56) -> str:
    """(rows, columns, channels) from 0 to 1. If it has negative values, as a filter does, 0 is mid-grey."""
    if picture.min() < 0:
        picture = 0.5 + picture / (2 * np.abs(picture).max())
    pixels = (np.clip(picture, 0, 1) * 255).round().astype(np.uint8)
    image = Image.fromarray(pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0])
    factor = side / max(image.size)
    size = max(1, round(image.width * factor)), max(1, round(image.height * factor))
    image.resize(size, Image.Resampling.NEAREST).save(buffer := io.BytesIO(), "png")
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def gallery(
    pictures: Sequence[NDArray[Any]] | NDArray[Any],
    names: Sequence[object],
    columns: int = 16,
    side: int = 44,
) -> Chart:
    places, step = np.arange(len(pictures)), side + 4
    table = pd.DataFrame(
        {
            "x": places % columns * step + step / 2,
            "y": places // columns * step + step / 2,
            "url": [data_url(picture, 2 * side) for picture in pictures],
            "name": list(map(str, names)),
        }
    )
    size: dict[str, Any] = {
        "width": min(columns, len(table)) * step,
        "height": -(-len(table) // columns) * step,
    }
    marks = alt.Chart(table, **size).mark_image(width=side, height=side)
    return marks.encode(x=alt.X("x:Q", scale=None), y=alt.Y("y:Q", scale=None), url="url:N", tooltip="name:N")
