"""What the dialogue asks of the arm. It travels as JSON on `arm/command`."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from pactref_ros.records import Point, RecordError


class Command(msgspec.Struct, frozen=True, omit_defaults=True):
    """Pieces are named by id: the arm finds them in the scene that it has just seen itself.

    hover   go and wait above `piece`
    take    pick it up, and put it down at `place`; the same `id` again only changes the place
    cancel  drop the errand `id` at once
    alive   the dialogue is running, and perhaps `stopped`; sent several times a second
    """

    kind: Literal["hover", "take", "cancel", "alive"]
    time: float  # when it was sent
    id: str = ""
    piece: str = ""
    speed: Annotated[float, Meta(gt=0, le=1)] = 1.0  # share of the arm's top speed
    hover: Annotated[float, Meta(ge=0, le=60)] = 0.0  # seconds above the piece before descending
    place: Point | None = None  # where the grasp point goes, 0-1 across the table
    stopped: bool = False  # a stop holds, of which the arm may not have heard


def read_command(text: str) -> Command:
    try:
        return msgspec.json.decode(text, type=Command)
    except msgspec.MsgspecError as error:
        raise RecordError(f"not a valid arm command: {error}") from None
