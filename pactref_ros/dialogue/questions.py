"""What the robot says."""

from collections.abc import Callable

import msgspec

from pactref_ros.language.files import section
from pactref_ros.language.words import fold
from pactref_ros.records import Piece, Scene


class Phrases(msgspec.Struct, frozen=True):
    by_name: str
    by_looks: str
    any_shape: str
    nothing_fits: str
    not_seen: str
    no_room: str
    take_failed: str
    colours: dict[str, str]
    places: tuple[tuple[str, str, str], tuple[str, str, str], tuple[str, str, str]]
    further: dict[str, str]


class Questions:
    def __init__(self, lang: str) -> None:
        self.phrases = section(lang, "questions", Phrases)

    def about(
        self, piece: Piece, scene: Scene, heard: str, name_of: Callable[[str], str | None]
    ) -> str:
        """Asks whether this piece is meant, in words that fit no other."""
        others = [other for other in scene.pieces if other.id != piece.id]
        name = name_of(piece.id)
        # Echoing the words that left us in doubt would settle nothing.
        if name and fold(name) not in fold(heard) and all(name_of(o.id) != name for o in others):
            return _sentence(self.phrases.by_name.format(name=name))
        colour, shape = piece.best_colour() or "", piece.best_shape()
        twins = [o for o in others if (o.best_colour() or "", o.best_shape()) == (colour, shape)]
        return _sentence(
            self.phrases.by_looks.format(
                colour=self.phrases.colours.get(colour, colour),
                shape=shape or self.phrases.any_shape,
                place=self._place(piece, twins) if twins else "",
            )
        )

    def _place(self, piece: Piece, twins: list[Piece]) -> str:
        if piece.x is None or piece.y is None:
            return piece.id
        region = self._region(piece.x, piece.y)
        offsets = [
            (piece.x - twin.x, piece.y - twin.y)
            for twin in twins
            if twin.x is not None and twin.y is not None and self._region(twin.x, twin.y) == region
        ]
        if not offsets:
            return region
        dx, dy = min(offsets, key=lambda offset: abs(offset[0]) + abs(offset[1]))
        side = ("left", "right")[dx > 0] if abs(dx) >= abs(dy) else ("up", "down")[dy > 0]
        return f"{region}, {self.phrases.further[side]}"

    def _region(self, x: float, y: float) -> str:
        return self.phrases.places[(y > 1 / 3) + (y > 2 / 3)][(x > 1 / 3) + (x > 2 / 3)]


def _sentence(text: str) -> str:
    text = " ".join(text.split()).replace(" ?", "?")
    return text[:1].upper() + text[1:]
