"""Charts at a journal's widths, with the same size of type in each."""

import json
import re
from typing import Any

import vl_convert
from pydantic import Field

from workbench.charts.style import Chart, specified
from workbench.validation import Strict

PIXELS, POINTS = 96 / 25.4, 72 / 25.4  # to a millimetre
TYPE = 10  # pixels, or 7.5 points
PLOT = 560  # the width in pixels that the charts' heights were chosen for


class Widths(Strict):
    column: float = Field(85, ge=40, le=300)
    page: float = Field(174, ge=40, le=300)


def render(chart: Chart, millimetres: float) -> dict[str, bytes]:
    """As `svg` and `pdf`. The plots take up the width that the labels leave."""
    spec, wanted = specified(chart), millimetres * PIXELS
    text = {"labelFontSize": TYPE, "titleFontSize": TYPE, "titleFontWeight": "normal"}
    spec["config"] |= {
        "axis": text | {"gridColor": "#EBEBEB", "labelSeparation": 4},
        "legend": text,
        "font": "Helvetica, Arial, sans-serif",
    }
    spec["padding"], spec["config"]["view"]["discreteWidth"] = 2, PLOT
    heights = min(1.0, 0.7 * (wanted / (PLOT * 0.6)) ** 0.3)

    def drawn(widths: float) -> tuple[str, float, float]:
        svg = vl_convert.vegalite_to_svg(json.dumps(_stretched(spec, widths, heights)), allowed_base_urls=[])
        size = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)
        assert size
        return svg, float(size[1]), float(size[2])

    once, twice = drawn(1)[1], drawn(2)[1]
    svg, width, height = drawn(max(0.25, 1 + (wanted - once) / (twice - once)) if twice > once else 1)

    def sized(unit: str, across: float) -> str:
        """Scaling takes up what is left: a rounding error, or labels too long for the width."""
        size = f' width="{across:g}{unit}" height="{across * height / width:g}{unit}"'
        return re.sub(r' width="[\d.]+" height="[\d.]+"', size, svg, count=1)

    return {
        "svg": sized("mm", millimetres).encode(),
        "pdf": vl_convert.svg_to_pdf(sized("", millimetres * POINTS)),
    }


def _stretched(spec: Any, widths: float, heights: float) -> Any:
    if isinstance(spec, list):
        return [_stretched(part, widths, heights) for part in spec]
    if not isinstance(spec, dict):
        return spec
    factors = {"width": widths, "continuousWidth": widths, "discreteWidth": widths, "height": heights}
    stretched = dict(spec)
    for key, value in spec.items():
        if key in factors and isinstance(value, int | float):
            stretched[key] = value * factors[key]
        elif key not in ("data", "datasets", "mark"):
            stretched[key] = _stretched(value, widths, heights)
    return stretched
