"""The dialogue's own topics, and what a plain message on `confirm` or `correct` means."""

from pactref_ros.records import Feedback

STATE = "dialogue/state"  # latched: a `report.State`
JOURNAL = "dialogue/journal"  # every live input, in the order that the resolver took it
PROGRESS = "dialogue/progress"  # how many of a bag's records the resolver has taken
PLAIN_FEEDBACK = ("confirm", "correct")


def plain_feedback(data: bool | str) -> Feedback:
    """From the Bool on `confirm`, or from the id on `correct`."""
    return Feedback(correct=data) if isinstance(data, bool) else Feedback(piece=data.strip())
