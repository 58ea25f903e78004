"""Works out what each topic of a bag is for. A role is named after our own topic for it."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from rosbags.serde import SerdeError

from pactref_ros import records
from pactref_ros.bags.contents import ABOUT, TRUTH, topic_of
from pactref_ros.bags.formats import Stored
from pactref_ros.bags.messages import BOOL, COMPRESSED, IMAGE, SAMPLES, STRING, decoded
from pactref_ros.dialogue.topics import JOURNAL, STATE
from pactref_ros.errors import UserError

FRAMES = ("image_raw", "image_raw/compressed")
SOUND = ("audio", "speaking", "listen")
_WORDS = ("speech/fluent", "speech/heard", "text")
_INPUTS = (*_WORDS, *SOUND, "scene", "feedback", "confirm", "correct", "control")
ROLES = {
    **dict.fromkeys((*_INPUTS, "resolution", "trials", JOURNAL, STATE, ABOUT, TRUTH), STRING),
    **dict.fromkeys(("confirm", "speaking", "listen"), BOOL),
    "audio": SAMPLES,
    "image_raw": IMAGE,
    "image_raw/compressed": COMPRESSED,
}


def assign_roles(
    firsts: Mapping[str, Stored], given: Mapping[str, str], *, rendered: bool
) -> dict[str, str]:
    """Role by topic, for the topics that a replay needs. `given` is the user's topic by role."""
    candidates = _candidates(firsts, given)
    if not candidates.keys() & {*_WORDS, "audio", JOURNAL}:
        raise UserError(f"the bag has no words: add --topic text=TOPIC. It has {_listing(firsts)}")
    unused = _superseded(candidates, given, rendered)
    roles = {}
    for role, (topic, *rivals) in candidates.items():
        if role not in unused:
            if rivals:
                raise UserError(
                    f"{topic} and {rivals[0]} both look like {role}: add --topic {role}=TOPIC"
                )
            roles[topic] = role
    return roles


def role_by_name(first: Stored) -> str:
    fitting = (
        r for r, kind in ROLES.items() if kind == first.kind and f"/{first.topic}".endswith("/" + r)
    )
    return next(fitting, "")


def _candidates(firsts: Mapping[str, Stored], given: Mapping[str, str]) -> dict[str, list[str]]:
    """Topics by role: as the user says, else by their name, else by their first message."""
    candidates = {role: [_given_topic(firsts, role, name)] for role, name in given.items()}
    for guess in (role_by_name, _role_by_content):
        settled = set(candidates)
        taken = {topic for topics in candidates.values() for topic in topics}
        for topic, first in firsts.items():
            if topic not in taken and (role := guess(first)) and role not in settled:
                candidates.setdefault(role, []).append(topic)
    return candidates


def _given_topic(firsts: Mapping[str, Stored], role: str, name: str) -> str:
    if role not in ROLES:
        raise UserError(f"--topic knows no role {role!r}; it knows {', '.join(ROLES)}")
    for topic, first in firsts.items():
        if topic.lstrip("/") == name.lstrip("/") and first.kind == ROLES[role]:
            return topic
    raise UserError(f"the bag has no {ROLES[role]} topic {name!r}. It has {_listing(firsts)}")


def _superseded(found: Collection[str], given: Collection[str], rendered: bool) -> set[str]:
    """Each word and scene is taken once: from the last stage, unless the user names an earlier."""

    def any_of(roles: Collection[str], *wanted: str) -> bool:
        return any(role in roles for role in wanted)

    unused = set()
    if JOURNAL in found and not any_of(given, *_INPUTS, *FRAMES):
        return {*_INPUTS, *FRAMES}
    unused.add(JOURNAL)
    if "audio" in given:
        unused |= {"speech/fluent", "speech/heard"}
    elif "speech/fluent" in found and not any_of(given, "speech/heard", "text"):
        unused |= {"speech/heard", "text", *SOUND}
    elif any_of(found, "speech/heard", "text"):
        unused |= {"speech/fluent", *SOUND}
    # Rendered frames come with the scenes that they were drawn from, which locate the answers.
    if "scene" in found and not (rendered or any_of(given, *FRAMES)):
        unused |= set(FRAMES)
    elif "image_raw" in found:
        unused.add("image_raw" if "image_raw/compressed" in given else "image_raw/compressed")
    return unused


def _role_by_content(first: Stored) -> str:
    if first.kind in (IMAGE, COMPRESSED) and "annotated" not in first.topic:
        return "image_raw" if first.kind == IMAGE else "image_raw/compressed"
    if first.kind == STRING:
        with suppress(UserError, SerdeError, ValueError):
            record = records.loads(decoded(first).data)
            return "resolution" if isinstance(record, records.Resolution) else topic_of(record)
    return ""


def _listing(firsts: Mapping[str, Stored]) -> str:
    return ", ".join(f"{topic} ({first.kind})" for topic, first in firsts.items())
