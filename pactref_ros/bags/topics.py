"""Works out what each topic of a bag is for."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rosbags.serde import SerdeError

from pactref_ros import records
from pactref_ros.bags.contents import ABOUT, TRUTH, topic_of
from pactref_ros.bags.storage import Stored
from pactref_ros.bags.writer import STRING, message_types
from pactref_ros.errors import UserError

IMAGE, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
JOURNAL = "dialogue/journal"
SPEECH = ("speech/fluent", "speech/heard", "text", "audio")
ROLES = {
    **dict.fromkeys(("scene", "speech/fluent", "speech/heard", "text", "feedback"), STRING),
    **dict.fromkeys(("correct", "control", "resolution", "trials", "dialogue/state"), STRING),
    **dict.fromkeys((JOURNAL, ABOUT, TRUTH), STRING),
    "confirm": "std_msgs/msg/Bool",
    "audio": "std_msgs/msg/Int16MultiArray",
    "image_raw": IMAGE,
    "image_raw/compressed": COMPRESSED,
}
_INPUTS = (*SPEECH, "scene", "feedback", "confirm", "correct", "control")


def assign_roles(firsts: Mapping[str, Stored], given: Mapping[str, str]) -> dict[str, str]:
    """Role by topic: as the user says, else by the topic's name, else by its first message."""
    topics = {role: "/" + topic.lstrip("/") for role, topic in given.items()}
    for role, topic in topics.items():
        if role not in ROLES:
            raise UserError(f"--topic knows no role {role!r}; it knows {', '.join(ROLES)}")
        if topic not in firsts or firsts[topic].kind != ROLES[role]:
            raise UserError(f"the bag has no {ROLES[role]} topic {topic}: {_listing(firsts)}")
    for guess in (_role_by_name, _role_by_content):
        found: dict[str, list[str]] = {}
        for topic, first in firsts.items():
            if topic not in topics.values() and (role := guess(first)) and role not in topics:
                found.setdefault(role, []).append(topic)
        for role, (topic, *rivals) in found.items():
            if rivals and (role in _INPUTS or "scene" not in topics):
                raise UserError(
                    f"{topic} and {rivals[0]} both look like {role}: add --topic {role}="
                )
            topics[role] = topic
    if not topics.keys() & {*SPEECH, JOURNAL}:
        raise UserError(f"the bag has no words: add --topic text=TOPIC. It has {_listing(firsts)}")
    # Each word must come from one topic only, and a later stage has all that the earlier ones have.
    if JOURNAL in topics:
        unused: tuple[str, ...] = _INPUTS
    elif "speech/fluent" in topics and not given.keys() & SPEECH[1:]:
        unused = SPEECH[1:]
    else:
        heard = "speech/heard" in topics and "audio" not in given
        unused = ("speech/fluent", "audio" if heard else "speech/heard")
    return {topic: role for role, topic in topics.items() if role not in unused}


def _role_by_name(first: Stored) -> str:
    fitting = (
        r for r, kind in ROLES.items() if kind == first.kind and first.topic.endswith("/" + r)
    )
    return next(fitting, "")


def _role_by_content(first: Stored) -> str:
    if first.kind in (IMAGE, COMPRESSED) and "annotated" not in first.topic:
        return "image_raw" if first.kind == IMAGE else "image_raw/compressed"
    if first.kind == STRING:
        with suppress(UserError, SerdeError):
            record = records.loads(decoded(first).data)
            return "resolution" if isinstance(record, records.Resolution) else topic_of(record)
    return ""


def decoded(stored: Stored) -> Any:
    return message_types().deserialize_cdr(stored.data, stored.kind)


def _listing(firsts: Mapping[str, Stored]) -> str:
    return ", ".join(f"{topic} ({first.kind})" for topic, first in firsts.items()) or "no messages"
