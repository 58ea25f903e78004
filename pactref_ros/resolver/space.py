"""Evidence from words of place: regions, superlatives and relations to a landmark."""

import numpy as np

from pactref_ros.resolver.concepts import DIRECTIONS
from pactref_ros.resolver.description import Description, Relation
from pactref_ros.resolver.table import Layout, Mask, Vector

FEATURES = (
    "half",
    "along",
    "across",
    "midway",
    "outer",
    "adjacent",
    "bearing",
    "behind",
    "far",
    "extreme",
)
_HALF, _ALONG, _ACROSS, _MIDWAY, _OUTER, _ADJACENT, _BEARING, _BEHIND, _FAR, _EXTREME = range(
    len(FEATURES)
)

# How strictly each feature is meant, where the question is whether only one piece fits.
_LITERAL = np.array([1.0, 0.0, 2.0, 2.0, 1.5, 1.0, 0.5, 1.2, 4.0, 4.0])
_FITTING = 0.3  # share of the best fit that makes a piece a contender for "the leftmost"
_LEVEL = 0.04  # pieces closer than this along a direction, in half tables, look level
_IN_THE_ROW = -0.999  # as `_lag` gives it: 0.3 half tables behind the foremost
_UNLIKELY = 0.003  # a speaker's relation is wrong, or the landmark missed, about this often


def evidence(
    layout: Layout,
    said: Description,
    fit: Vector,
    landmarks: list[list[Vector]],
    allowed: Mask | None,
) -> tuple[Vector, Vector]:
    """Rows of FEATURES, and how far each piece lies where the words say (0-1).

    `fit` is how well the other words fit. `landmarks` holds, for each relation, the probabilities
    of each of its landmarks. Where only some pieces are `allowed`, places are read among those.
    """
    rows = np.zeros((len(FEATURES), len(fit)))
    points, among = layout.centred, layout.known
    if allowed is not None and (among & allowed).any():
        among = among & allowed
        points = _recentred(points, among) * layout.known[:, None]
    heading = _heading(said.places)
    for axis in np.flatnonzero(heading):
        reach = heading[axis] * points[:, axis]
        rows[_HALF] -= np.minimum(np.logaddexp(0, -6 * reach), 3)
        rows[_ALONG] += reach
    if "middle" in said.places:  # in "top middle" only the other axis is in the middle
        is_free = _heading(said.places + (said.extremes if said.rank == 1 else [])) == 0
        within = points if among.sum() > 2 else layout.centred  # two pieces have no middle one
        rows[_ACROSS : _MIDWAY + 1] = _centrality(within).T * is_free[:, None]
    if "corner" in said.places or "edge" in said.places:
        outward = _outwardness(layout.centred, "corner" in said.places)
        rows[_OUTER] = rows[_ALONG] if heading.any() else outward
    for name in set(said.avoided):
        rows[_HALF] -= 3 * _membership(points, name)
    for relation, beliefs in zip(said.relations, landmarks, strict=True):
        if beliefs and relation.far:
            rows[_ADJACENT] += _remoteness(layout, beliefs[0])
        elif beliefs:
            rows[_ADJACENT : _BEARING + 1] += _related(layout, relation, beliefs)
    located = fit * np.exp(_LITERAL @ rows)
    contenders = among & (located >= _FITTING * located[among].max())
    if heading.any():
        rows[_FAR if "far" in said.marks else _BEHIND] = _lag(points @ heading, contenders, 1)
    if said.extremes and said.rank > 1:  # "the second in the bottom row" counts that row alone
        contenders &= rows[_BEHIND] >= _IN_THE_ROW
    if said.extremes:
        rows[_EXTREME] = _lag(points @ _heading(said.extremes), contenders, said.rank)
    return rows, np.exp(_LITERAL @ rows)


def _recentred(points: Vector, among: Mask) -> Vector:
    """Both axes are stretched alike, so that pieces in a row still have no top and no bottom."""
    low, high = points[among].min(0), points[among].max(0)
    return (points - (low + high) / 2) * 2 / max((high - low).max(), _LEVEL)


def _heading(places: list[str]) -> Vector:
    """The first word about each axis counts; a later one is a finer point, or about a part."""
    x = y = 0.0
    for name in places:
        along_x, along_y = DIRECTIONS.get(name, (0.0, 0.0))
        x, y = x or along_x, y or along_y
    return np.array([x, y])


def _lag(reach: Vector, contenders: Mask, rank: int) -> Vector:
    """0 for the contender of this rank in the direction, falling to -1 for those behind it."""
    order = np.sort(reach[contenders])
    lead = order[-min(rank, len(order))]
    gap = np.abs(reach - lead) if rank > 1 else np.maximum(lead - reach, 0)
    return -np.tanh(gap / (2 * _LEVEL))


def _centrality(points: Vector) -> Vector:
    return -np.log1p(4 * points**2)


def _outwardness(points: Vector, corner: bool) -> Vector:
    return 2 * (np.abs(points).min(1) if corner else np.abs(points).max(1))


def _membership(points: Vector, place: str) -> Vector:
    if place in DIRECTIONS:
        return 1 / (1 + np.exp(-6 * (points @ DIRECTIONS[place])))
    if place == "middle":
        return np.exp(_centrality(points).sum(1))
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
        adjacent = adjacent * np.exp(5 * (cosine - 1))
        bearing = (
            np.exp(3 * (cosine - 1)) / (1 + np.exp(-12 * (cosine - 0.25))) * np.isfinite(distance)
        )
    rows = np.zeros((2, len(distance)))
    for belief in beliefs:
        rows += np.log(_UNLIKELY + np.stack([adjacent @ belief, bearing @ belief]))
    if relation.between:
        rows[1] += _between(layout, beliefs[0], beliefs[-1])
    rows -= rows.max(1, keepdims=True)
    return -3 * np.exp(rows / 2) if relation.negated else rows


def _remoteness(layout: Layout, belief: Vector) -> Vector:
    """0 for the piece farthest from the landmark, and less for each that is nearer."""
    distance = np.nan_to_num(layout.offsets[2], posinf=0.0) @ belief
    return 8 * (distance / max(distance.max(), 1e-6) - 1)


def _between(layout: Layout, first: Vector, second: Vector) -> Vector:
    """From a piece between two others, they lie in opposite directions."""
    dx, dy, distance = layout.offsets
    x, y = dx / distance, dy / distance
    return -5 * (1 + (x @ first) * (x @ second) + (y @ first) * (y @ second))
