"""Records a live run as a bag that replays to the same choices."""

import time
from functools import partial
from itertools import count
from pathlib import Path

from std_msgs.msg import Int16MultiArray, String

from pactref_ros import records
from pactref_ros.bags.contents import FORMAT, RECORDED, About, topic_of
from pactref_ros.bags.settings import RecorderSettings
from pactref_ros.bags.topics import JOURNAL, ROLES
from pactref_ros.bags.writer import BagWriter
from pactref_ros.errors import UserError
from pactref_ros.nodes.base import Health, PactNode
from pactref_ros.nodes.inbox import OrderedSubscriptions
from pactref_ros.nodes.qos import LATCHED

_FLUSH = 1.0  # seconds: the most that a crash loses
_LAST_WORDS = 0.3  # seconds for what the resolver sends as Ctrl-C reaches us both
_STATE = "dialogue/state"


class RecorderNode(PactNode[RecorderSettings]):
    node_name = "recorder"
    settings_type = RecorderSettings

    def setup(self) -> None:
        if not self.settings.bag:
            raise UserError("the parameter `bag` must name a new folder")
        # A restarted recorder, or a second run, goes on beside the first bag and never over it.
        wanted = Path(self.settings.bag).expanduser()
        names = (wanted.with_name(f"{wanted.name}-{n}") if n > 1 else wanted for n in count(1))
        self._path = next(path for path in names if not path.exists())
        name = f"recording/{self.settings.run or self._path.name}"
        self._bag = BagWriter(self._path, About(FORMAT, name))
        self.get_logger().info(f"recording to {self._path}")
        self.subscribe(String, _STATE, partial(self._keep, _STATE), LATCHED)
        topics = dict.fromkeys((JOURNAL, "resolution", "trials"), String)
        self._inbox = OrderedSubscriptions(self, topics, self._keep)
        if self.settings.audio:
            self.subscribe(Int16MultiArray, "audio", self._on_audio, raw=True)
        self.every(_FLUSH, self._bag.flush, wall=True)

    def stop(self) -> None:
        time.sleep(_LAST_WORDS)
        self._inbox.take()

    def teardown(self) -> None:
        self._bag.close()

    def health(self) -> Health:
        return Health(message=f"recording to {self._path}")

    def _keep(self, topic: str, message: String) -> None:
        if topic != JOURNAL:
            self._bag.text(self.now(), RECORDED + topic, message.data)
        elif isinstance(record := records.loads(message.data), records.Input):
            self._bag.text(self.now(), topic_of(record), message.data)

    def _on_audio(self, data: bytes) -> None:
        self._bag.serialised(self.now(), "audio", ROLES["audio"], data)


NODE = RecorderNode
