"""The two pictures of a region, as shapes for the report to draw."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kg.evidence.layout import Points
from kg.evidence.region import ENDS, Region

WIDTH, HEIGHT, MARGIN = 900, 470, 36
LETTER_WIDTH, LINE_HEIGHT = 8.4, 18  # of a label
LABEL_LETTERS = 34

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    role: str  # a, c, chain or topic
    mark: str  # written inside it
    hint: str


class Label(NamedTuple):
    x: float  # of its middle
    y: float
    text: str
    dot: Dot


@dataclass
class Picture:
    dots: list[Dot]  # in drawing order
    labels: list[Label]
    links: list[tuple[Dot, Dot]]
    walk: list[tuple[Dot, Dot]]
    ends: tuple[Dot, Dot]
    width: int = WIDTH
    height: int = HEIGHT


def network_picture(region: Region, a_name: str, c_name: str) -> Picture:
    return _picture(region, _fitted(region.network, stretch=True), (a_name, c_name), region.links)


def plane_picture(region: Region, a_name: str, c_name: str) -> Picture:
    radius = region.plane[1, 0] / 2
    with_arc = np.vstack([region.plane, [radius, radius]]) * [1, -1]
    return _picture(region, _fitted(with_arc, stretch=False)[:-1], (a_name, c_name), [])


def _fitted(places: Points, *, stretch: bool) -> Points:
    size = np.array([WIDTH, HEIGHT])
    low, high = places.min(axis=0), places.max(axis=0)
    scale = (size - 2 * MARGIN) / np.maximum(high - low, 1e-9)
    return np.asarray((places - (low + high) / 2) * (scale if stretch else scale.min()) + size / 2).round(1)


def _picture(region: Region, places: Points, names: tuple[str, str], links: list[tuple[int, int]]) -> Picture:
    spots = [(float(x), float(y)) for x, y in places]
    dots = [Dot(*spots[node], 13, role, role.upper(), names[node]) for node, role in enumerate("ac")]
    largest = max(topic.share for topic in region.topics) or 1
    for topic, spot in zip(region.topics, spots[ENDS:], strict=True):
        hint = f"Topic {topic.number}: {'; '.join(topic.words)}"
        if topic.number in region.chain:
            dots.append(Dot(*spot, 11, "chain", str(topic.number), hint))
        else:
            dots.append(Dot(*spot, round(3 + 5 * (topic.share / largest) ** 0.5, 1), "topic", "", hint))
    texts = [*names, *(f"{topic.number}: {'; '.join(topic.words[:2])}" for topic in region.topics)]
    return Picture(
        dots=sorted(dots, key=lambda dot: (dot.role != "topic", dot.role != "chain")),
        labels=_labels([(dots[node], texts[node]) for node in sorted(region.walk)]),
        links=[(dots[first], dots[second]) for first, second in links],
        walk=[(dots[first], dots[second]) for first, second in pairwise(region.walk)],
        ends=(dots[0], dots[1]),
    )


def _labels(wanted: list[tuple[Dot, str]]) -> list[Label]:
    """Each goes to the nearest place where it covers no labelled dot and no earlier label."""
    taken: list[Box] = [(x - radius, y - radius, x + radius, y + radius) for (x, y, radius, *_), _ in wanted]
    labels = []
    for dot, whole in wanted:
        text = whole if len(whole) <= LABEL_LETTERS else whole[: LABEL_LETTERS - 1] + "…"
        half = len(text) * LETTER_WIDTH / 2
        beside = half + dot.radius + 5
        offers = [(0, 24), (0, -24), (beside, 0), (-beside, 0)]
        offers += [(x, sign * y) for y in range(24, 200, LINE_HEIGHT) for x in (0, beside, -beside) for sign in (1, -1)]
        for right, down in offers:
            x, y = min(max(dot.x + right, half), WIDTH - half), dot.y + down
            box = (x - half, y - LINE_HEIGHT / 2, x + half, y + LINE_HEIGHT / 2)
            if box[1] >= 0 and box[3] <= HEIGHT and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                labels.append(Label(round(x, 1), round(y, 1), text, dot))
                break
    return labels


def _overlap(first: Box, second: Box) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]
