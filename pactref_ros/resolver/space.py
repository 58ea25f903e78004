"""Evidence from words of place: regions, superlatives and relations to a landmark."""

import numpy as np

from pactref_ros.resolver.concepts import DIRECTIONS
from pactref_ros.resolver.description import Description, Relation
from pactref_ros.resolver.table import Layout, Mask, Vector

FEATURES = ("half", "along", "middle", "outer", "adjacent", "bearing", "behind", "far", "extreme")
_HALF, _ALONG, _MIDDLE, _OUTER, _ADJACENT, _BEARING, _BEHIND, _FAR, _EXTREME = range(len(FEATURES))

_FITTING = 0.3  # share of the best fit that makes a piece a contender for "the leftmost"
_LEVEL = 0.04  # pieces closer than this along a direction, in half tables, look level
_UNLIKELY = 0.003  # a speaker's relation is wrong, or the landmark missed, about this often


def evidence(
    layout: Layout, said: Description, fit: Vector, landmarks: list[list[Vector]]
) -> tuple[Vector, Vector]:
    """Rows of FEATURES, and `fit` narrowed to the pieces that lie where the words say.

    `landmarks` holds, for each relation, the probabilities of each of its landmarks.
    """
    rows = np.zeros((len(FEATURES), len(fit)))
    points = np.where(layout.known[:, None], layout.centred, 0.0)
    places = list(dict.fromkeys(said.places))
    along = {name: points @ DIRECTIONS[name] for name in places if name in DIRECTIONS}
    for reach in along.values():
        rows[_HALF] -= np.logaddexp(0, -6 * reach).clip(max=3)
        rows[_ALONG] += reach
    if "middle" in places:
        rows[_MIDDLE] = _centrality(points, along)
    if "corner" in places or "edge" in places:
        outward = sum(along.values()) if along else _outwardness(points, "corner" in places)
        rows[_OUTER] = outward
    for name in dict.fromkeys(said.avoided):
        rows[_HALF] -= 3 * _membership(points, name)
    for relation, beliefs in zip(said.relations, landmarks, strict=True):
        rows[_ADJACENT : _BEARING + 1] += _related(layout, relation, beliefs)
    fit = fit * np.exp(rows[_HALF] + 2 * rows[_MIDDLE] + rows[_ADJACENT] / 2 + rows[_BEARING] / 2)
    contenders = layout.known & (fit >= _FITTING * fit[layout.known].max())
    for name, reach in along.items():
        lag = _lag(reach, contenders, 1)
        rows[_FAR if f"far {name}" in said.marks else _BEHIND] += lag
    if said.extremes:
        reach = points @ np.sum([DIRECTIONS[name] for name in set(said.extremes)], 0)
        rows[_EXTREME] = _lag(reach, contenders, said.rank)
    fit = fit * np.exp(4 * (rows[_EXTREME] + rows[_FAR]))
    return rows, fit


def _lag(reach: Vector, contenders: Mask, rank: int) -> Vector:
    """0 for the contender of this rank in the direction, falling to -1 for those behind it."""
    order = np.sort(reach[contenders])
    lead = order[-min(rank, len(order))]
    gap = np.abs(reach - lead) if rank > 1 else np.maximum(lead - reach, 0)
    return -np.tanh(gap / (2 * _LEVEL))


def _centrality(points: Vector, along: dict[str, Vector]) -> Vector:
    """In "top middle" only the other axis is in the middle."""
    free = [axis for axis in (0, 1) if not any(DIRECTIONS[name][axis] for name in along)]
    return -np.log1p(4 * (points[:, free] ** 2).sum(1))


def _outwardness(points: Vector, corner: bool) -> Vector:
    return 2 * (np.abs(points).min(1) if corner else np.abs(points).max(1))


def _membership(points: Vector, place: str) -> Vector:
    if place in DIRECTIONS:
        return 1 / (1 + np.exp(-6 * (points @ DIRECTIONS[place])))
    if place == "middle":
        return np.exp(_centrality(points, {}))
    return _outwardness(points, place == "corner") / 2


def _related(layout: Layout, relation: Relation, beliefs: list[Vector]) -> Vector:
    """Log-probabilities of lying right beside the landmark, and of lying in its direction."""
    dx, dy, distance = layout.offsets
    nearest = distance.min(0).clip(1.0, 1e6)  # a lone landmark's neighbours are far from it
    adjacent = 1 / (1 + (distance / (1.6 * nearest)) ** 6)
    bearing = 1 / (1 + distance / nearest)
    if relation.directions:
        ux, uy = np.sum([DIRECTIONS[name] for name in relation.directions], 0)
        cosine = (dx * ux + dy * uy) / (distance * max(np.hypot(ux, uy), 1.0))
        adjacent = adjacent * np.exp(3 * (cosine - 1))
        bearing = (1 + cosine) / 2 / (1 + np.exp(-12 * (cosine - 0.25))) * np.isfinite(distance)
    rows = np.zeros((2, len(distance)))
    for belief in beliefs:
        rows += np.log(_UNLIKELY + np.stack([adjacent @ belief, bearing @ belief]))
    if len(beliefs) == 2:
        rows[1] += _between(layout, *beliefs)
    rows -= rows.max(1, keepdims=True)
    return -5 * np.exp(rows) if relation.negated else rows


def _between(layout: Layout, first: Vector, second: Vector) -> Vector:
    """From a piece between two others, they lie in opposite directions."""
    dx, dy, distance = layout.offsets
    x, y = dx / distance, dy / distance
    return -2 * (1 + (x @ first) * (x @ second) + (y @ first) * (y @ second))
