"""Records a live run as a bag that replays to the same choices."""

import time
from collections import Counter
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from rclpy.serialization import serialize_message
from std_msgs.msg import Bool, Int16MultiArray, String

from pactref_ros import records
from pactref_ros.bags.contents import FORMAT, RECORDED, About
from pactref_ros.bags.journal import Journal
from pactref_ros.bags.settings import RecorderSettings
from pactref_ros.bags.topics import ROLES
from pactref_ros.bags.writer import BagWriter
from pactref_ros.dialogue.topics import JOURNAL, STATE
from pactref_ros.errors import UserError
from pactref_ros.nodes.base import OK, Health, PactNode
from pactref_ros.nodes.inbox import OrderedSubscriptions
from pactref_ros.nodes.qos import LATCHED

_FLUSH = 1.0  # seconds: the most that a crash loses
_LAST_WORDS = 0.3  # seconds for what the resolver sends as Ctrl-C reaches us both
# The journal comes last, so that the resolver has found the others by the time that it opens it.
_DIALOGUE: dict[str, type] = dict.fromkeys(("resolution", "trials", JOURNAL), String)
_SOUND: dict[str, type] = {"audio": Int16MultiArray, "speaking": Bool, "listen": Bool}


class RecorderNode(PactNode[RecorderSettings]):
    node_name = "recorder"
    settings_type = RecorderSettings

    def setup(self) -> None:
        if not self.settings.bag:
            raise UserError("the parameter `bag` must name a new folder")
        wanted = Path(self.settings.bag).expanduser()
        self._path = _unused(wanted)
        # The parts of one run are one dialogue: a model trained on one is not scored on another.
        name = f"recording/{self.settings.run or wanted.name}"
        self._bag = BagWriter(self._path, About(FORMAT, name))
        self._journal = Journal()
        self._unsaved: Counter[str] = Counter()
        self._saved: Counter[str] = Counter()
        self.get_logger().info(f"recording to {self._path}")
        self.subscribe(String, STATE, partial(self._keep, STATE), LATCHED)
        topics = _DIALOGUE | _SOUND if self.settings.audio else _DIALOGUE
        self._inbox = OrderedSubscriptions(self, topics, lambda a: self._keep(a.topic, a.message))
        self.every(_FLUSH, self._flush, wall=True)

    def stop(self) -> None:
        time.sleep(_LAST_WORDS)
        self._inbox.take()

    def teardown(self) -> None:
        self._bag.close()

    def health(self) -> Health:
        saved = {f"saved {topic}": n for topic, n in self._saved.items()}
        return Health(OK, f"recording to {self._path}", saved)

    def _keep(self, topic: str, message: Any) -> None:
        if topic in _SOUND:
            self._bag.serialised(self.now(), topic, ROLES[topic], serialize_message(message))
        elif topic != JOURNAL:
            self._bag.text(self.now(), RECORDED + topic, message.data)
        elif record := self._journal.take(records.loads_as(message.data, records.Input)):
            self._bag.record(self.now(), record)
        else:
            return
        self._unsaved[topic] += 1

    def _flush(self) -> None:
        kept, self._unsaved = self._unsaved, Counter()
        self._bag.flush()
        self._saved += kept


def _unused(wanted: Path) -> Path:
    """A restarted recorder, or a second run, goes on beside the first bag and never over it."""
    names = (wanted.with_name(f"{wanted.name}-{n}") if n > 1 else wanted for n in count(1))
    return next(path for path in names if not path.exists())


NODE = RecorderNode
