"""PentoRef's scenes as records. Only what a camera could see is read, never a label."""

from pathlib import Path
from xml.etree.ElementTree import Element

from pactref_ros.corpus.elan import read_xml
from pactref_ros.errors import UserError
from pactref_ros.records import Piece, Scene

FRAME_WIDTH, FRAME_HEIGHT = 640, 480  # pixels

# TAKE's files only name their colours, so these values are nominal. With its margins, the board's
# four corner grids span 16.5 x 9 cells.
_DRAWN_RGB = {
    "red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255), "cyan": (0, 255, 255),
    "magenta": (255, 0, 255), "yellow": (255, 255, 0), "grey": (128, 128, 128),
}  # fmt: skip
_BOARD_WIDTH, _BOARD_HEIGHT = 16.5, 9.0

# The RGB values are nominal, not measured: I and T are the dark ones, Z and W the light ones.
_PENTOCV_PIECES = {
    "F": ("grey", (140, 140, 150)), "I": ("blue", (20, 50, 130)), "L": ("orange", (200, 110, 20)),
    "N": ("purple", (120, 80, 140)), "P": ("pink", (200, 110, 180)), "T": ("green", (20, 110, 70)),
    "U": ("yellow", (210, 200, 40)), "V": ("blue", (20, 100, 160)), "W": ("green", (110, 170, 70)),
    "X": ("red", (180, 30, 40)), "Y": ("brown", (100, 60, 40)), "Z": ("blue", (100, 160, 210)),
}  # fmt: skip

IDEAL_SCENE = Scene(
    tuple(Piece(name, name, colour, rgb) for name, (colour, rgb) in _PENTOCV_PIECES.items())
)
"""PENTO-CV's twelve pieces, named by their letters, without positions."""


def read_scene(path: Path) -> Scene:
    """An episode of TAKE or TAKE-CV."""
    root = read_xml(path)
    try:
        if root.tag == "setting":
            grids = {grid.attrib["id"]: grid for grid in root.iter("grid")}
            drawn = tuple(_drawn_piece(piece, grids) for piece in root.iter("piece"))
            return Scene(drawn, aspect=_BOARD_WIDTH / _BOARD_HEIGHT)
        seen = tuple(seen_piece(piece) for piece in root.iterfind("timestamp/object"))
        return Scene(seen, aspect=FRAME_WIDTH / FRAME_HEIGHT)
    except (KeyError, ValueError) as error:
        raise UserError(f"{path}: not a scene of PentoRef: {error}") from None


def seen_piece(element: Element, width: float = FRAME_WIDTH, height: float = FRAME_HEIGHT) -> Piece:
    """An object of the corpus's own detector, in a picture of this many pixels."""
    position, rgb = _numbers(element, "position", "xy"), _numbers(element, "colour/rgbValue", "RGB")
    colours = _distribution(element, "colour/distribution")
    return Piece(
        id=element.attrib["id"],
        shape=_distribution(element, "shape/distribution") or None,
        colour={name.lower().replace("gray", "grey"): p for name, p in colours.items()} or None,
        rgb=(round(rgb[0]), round(rgb[1]), round(rgb[2])),
        x=round(position[0] / width, 4),
        y=round(position[1] / height, 4),
    )


def _drawn_piece(element: Element, grids: dict[str, Element]) -> Piece:
    grid, _, cell = element.findtext("start-field", "").partition(".")
    column, row = map(int, cell.split("-"))
    colour = element.attrib["color"].replace("gray", "grey")
    posture = _attributes(element, "posture")
    return Piece(
        id=element.attrib["id"],
        shape=element.attrib["type"],
        colour=colour,
        rgb=_DRAWN_RGB.get(colour),
        x=round((float(grids[grid].attrib["posx"]) + column + 0.5) / _BOARD_WIDTH, 4),
        y=round((float(grids[grid].attrib["posy"]) + row + 0.5) / _BOARD_HEIGHT, 4),
        angle=float(posture["rotation"]),
        mirrored=posture["isMirrored"] == "true",
    )


def _attributes(element: Element, path: str) -> dict[str, str]:
    child = element.find(path)
    if child is None:
        raise KeyError(path)
    return child.attrib


def _numbers(element: Element, path: str, names: str) -> list[float]:
    return [float(_attributes(element, path)[name]) for name in names]


def _distribution(element: Element, path: str) -> dict[str, float]:
    rounded = {name: round(float(p), 4) for name, p in _attributes(element, path).items()}
    return {name: p for name, p in rounded.items() if p > 0}
