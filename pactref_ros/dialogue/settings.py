from typing import Annotated, Literal

from msgspec import Meta

from pactref_ros.settings import Lang, ModelFolder, Settings, number


class DialogueSettings(Settings, frozen=True):
    lang: Lang = "de"
    model: ModelFolder = ""
    method: Annotated[
        Literal["default", "ranker", "paper"],
        Meta(description="Which of the model's methods resolves references."),
    ] = "default"
    learning: Annotated[bool, Meta(description="Learn from feedback.")] = True
    partner: Annotated[
        str, Meta(description="The first partner's name. Without one, their pacts are not kept.")
    ] = ""
    store: Annotated[
        str, Meta(description="File of stored pacts; empty for the one in the user's data folder.")
    ] = ""
    remember: Annotated[bool, Meta(description="Use the file of stored pacts.")] = True
    run: Annotated[
        str,
        Meta(
            description="Names this run, so that a restarted node finds an unnamed partner's pacts."
        ),
    ] = ""
    reply_window: Annotated[
        float, number("Seconds after a choice in which a spoken yes or no answers it.", 0, 3600)
    ] = 20.0
    feedback_window: Annotated[
        float,
        number("The same for `confirm`, `correct` and feedback that names no choice.", 0, 86400),
    ] = 300.0
    commit_margin: Annotated[
        float,
        number("Lead over the second candidate at which the arm sets off on a partial.", 0, 1),
    ] = 0.2
    take_unconfirmed: Annotated[
        bool, Meta(description="Let a confident choice be picked up without a confirmation.")
    ] = False
    longest_hover: Annotated[
        float, number("Seconds of hovering before an unconfirmed take, times 1 - margin.", 0, 60)
    ] = 3.0
    scene_timeout: Annotated[
        float, number("Seconds after which a scene is too old to act on.", 0, 3600)
    ] = 2.0
    place_x: Annotated[float, number("Where taken pieces go, 0-1 from the left.", 0, 1)] = 0.9
    place_y: Annotated[float, number("Where taken pieces go, 0-1 from the top.", 0, 1)] = 0.9
