"""What the lexicon's concepts mean before any training, in every language.

Each concept says how well it fits each label, from 0 to 1. Training refines this.
"""

from pactref_ros.records import COLOURS, SHAPES

ACCEPTABLE = 0.25  # a piece that a word fits less well than this is not what was asked for
NO_FIT = 0.06  # the same for a whole description: two words that each only just fit

COLOUR_FITS: dict[str, dict[str, float]] = {name: {name: 1.0} for name in COLOURS} | {
    "red": {"red": 1, "orange": 0.03, "pink": 0.03, "magenta": 0.03},
    "orange": {"orange": 1, "yellow": 0.03, "red": 0.03},
    "green": {"green": 1, "cyan": 0.05},
    "cyan": {"cyan": 1, "blue": 0.1, "green": 0.05},
    "teal": {"cyan": 1, "blue": 0.3, "green": 0.3},
    "blue": {"blue": 1, "cyan": 0.25, "purple": 0.03},
    "purple": {"purple": 1, "magenta": 0.3, "pink": 0.03},
    "magenta": {"magenta": 1, "pink": 0.3, "purple": 0.25},
    "pink": {"pink": 1, "magenta": 0.3, "purple": 0.03},
    "rose": {"pink": 1, "magenta": 0.3},
    "wood": {"brown": 1, "grey": 0.1, "yellow": 0.05, "orange": 0.05},
    "beige": {"brown": 1, "white": 0.3, "yellow": 0.25, "grey": 0.25},
    "light blue": {"cyan": 1, "blue": 0.4},
    "dark blue": {"blue": 1, "purple": 0.05},
    "light red": {"red": 1, "pink": 0.4},
    "light grey": {"grey": 1, "white": 0.25},
    "dark grey": {"grey": 1, "black": 0.25},
}

SHAPE_FITS: dict[str, dict[str, float]] = {name: {name: 1.0} for name in SHAPES} | {
    "L": {"L": 1, "V": 0.3},
    "Z": {"Z": 1, "N": 0.25},
    "V": {"V": 1, "L": 0.05},
    "B": {"P": 1},
    "C": {"U": 1},
    "D": {"P": 1},
    "E": {"W": 1, "U": 0.3},
    "J": {"L": 1},
    "M": {"W": 1},
    "S": {"Z": 1, "N": 0.3},
    "cross": {"X": 1},
    "bar": {"I": 1},
    "long": {"I": 1, "L": 0.25, "N": 0.25, "Y": 0.25},
    "rectangle": dict.fromkeys(SHAPES, 0.25) | {"I": 1},
    "angle": {"V": 1, "L": 0.3},
    "hook": {"L": 1, "V": 0.4, "Y": 0.25},
    "stairs": {"W": 1, "N": 0.1},
    "zigzag": {"W": 1, "Z": 0.7, "N": 0.7, "F": 0.25},
    "bridge": {"U": 1},
    "block": dict.fromkeys(SHAPES, 0.25) | {"P": 1},
    "square": {"P": 1, "Y": 0.1, "F": 0.1},
}

# Unit vectors on the table, whose y runs toward the speaker.
DIRECTIONS = {"left": (-1.0, 0.0), "right": (1.0, 0.0), "top": (0.0, -1.0), "bottom": (0.0, 1.0)}

# For pieces that come with `rgb` and no label, and for telling light from dark.
TYPICAL_RGB = {
    "red": (205, 40, 40), "orange": (240, 135, 30), "yellow": (235, 215, 45),
    "green": (55, 160, 70), "cyan": (50, 210, 220), "blue": (45, 80, 200),
    "purple": (115, 55, 160), "magenta": (225, 40, 205), "pink": (240, 140, 185),
    "brown": (125, 80, 45), "grey": (135, 135, 135), "black": (25, 25, 25),
    "white": (240, 240, 240),
}  # fmt: skip


def colour_fits(term: str) -> dict[str, float]:
    """A shade of a colour with no entry of its own fits what the colour fits."""
    return COLOUR_FITS.get(term) or COLOUR_FITS[term.split()[-1]]
