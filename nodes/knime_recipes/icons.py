"""Draws the icons: python -m knime_recipes.icons"""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from molgauge.knime_setup import extension_folder

type Point = tuple[float, float]
type Stroke = Sequence[Point]

_SIZE, _OVERSAMPLING, _GRID, _INK, _WIDTH = 48, 8, 16, "#201e1e", 1.3


def _ring(x: float, y: float, radius: float) -> list[Point]:
    angles = (math.radians(30 + 60 * corner) for corner in range(7))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _dots(*points: Point) -> Sequence[Stroke]:
    return [_ring(x, y, 0.45) for x, y in points]


_AXES: list[Point] = [(1, 1), (1, 15), (15, 15)]
_TRAY: list[Point] = [(1.5, 10), (1.5, 14.5), (14.5, 14.5), (14.5, 10)]
_PAGE: list[Point] = [(2.5, 1), (13.5, 1), (13.5, 15), (2.5, 15), (2.5, 1)]
_BOWL = [math.radians(degrees) for degrees in range(-30, 211, 15)]
_DROP = [(8.0, 0.9), *((8 + 5.2 * math.cos(a), 10 + 5.2 * math.sin(a)) for a in _BOWL), (8.0, 0.9)]

STROKES: dict[str, Sequence[Stroke]] = {
    "molgauge": [_ring(8, 8, 7.2), [(8, 9), (11, 5)], *_dots((8, 9))],
    "predictor": [_ring(4.8, 8, 4.5), [(10.5, 8), (15, 8)], [(12.8, 5.6), (15.2, 8), (12.8, 10.4)]],
    "learner": [_AXES, [(3.5, 12.5), (14.5, 2.5)], *_dots((5, 7.5), (12.5, 8.5), (9.5, 3.5))],
    "reader": [_TRAY, [(8, 11), (8, 1.5)], [(4.5, 5), (8, 1.5), (11.5, 5)]],
    "writer": [_TRAY, [(8, 1.5), (8, 11)], [(4.5, 7.5), (8, 11), (11.5, 7.5)]],
    "inspector": [_ring(6.5, 6.5, 5.5), [(10.5, 10.5), (15, 15)]],
    "explain": [_ring(8, 8, 6.8), [(5.5, 6.5), (10.5, 6.5)], [(8, 4), (8, 9)], [(6, 11), (10, 11)]],
    "descriptors": [_ring(4.8, 8, 4.5), *[[(11, y), (15, y)] for y in (4, 8, 12)]],
    "validator": [_ring(8, 8, 7.2), [(5, 8), (7.2, 10.5), (11, 5.5)]],
    "comparison": [_AXES, *[[(x, 12.5), (x, top)] for x, top in ((5, 2), (9, 6), (13, 9))]],
    "consensus": [*[[(1, y), (4, y), (9, 8), (15, 8)] for y in (2, 8, 14)], *_dots((9, 8))],
    "audit": [_ring(8, 8, 7.2), [(8, 4), (8, 8.5)], *_dots((8, 11.5))],
    "series": [[(1, 11), (4.5, 5), (8, 11), (11.5, 5)], *_dots((14.5, 10))],
    "names": [[(0.8, 12), (3.5, 4), (6.2, 12)], [(1.8, 9.5), (5.2, 9.5)], _ring(11.7, 8, 4.1)],
    "matching": [_DROP, [(5.8, 8.8), (10.2, 8.8)], [(5.8, 11.5), (10.2, 11.5)]],
    "sheet": [_PAGE, _ring(8, 6, 2.3), [(5, 10.3), (11, 10.3)], [(5, 12.6), (11, 12.6)]],
    "library": [_ring(x, y, 3.3) for x in (4, 12) for y in (4, 12)],
}


def draw(strokes: Sequence[Stroke]) -> Image.Image:
    side = _SIZE * _OVERSAMPLING
    image, scale = Image.new("RGBA", (side, side)), side / _GRID
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        points = [(x * scale, y * scale) for x, y in stroke]
        pen.line(points, _INK, round(_WIDTH * scale))
        for point in points:
            pen.circle(point, _WIDTH * scale / 2, _INK)
    return image.resize((_SIZE, _SIZE), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    for name, strokes in STROKES.items():
        draw(strokes).save(extension_folder() / "icons" / f"{name}.png", optimize=True)
