"""Plays the human's part in a running graph, and shows what the robot makes of it."""

import heapq
import queue
import threading
from array import array
from collections import deque
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray, String

from pactref_ros import records
from pactref_ros.errors import UserError
from pactref_ros.language.words import fold
from pactref_ros.nodes.client import Client
from pactref_ros.nodes.images import to_array
from pactref_ros.nodes.qos import LATCHED, NEWEST
from pactref_ros.records import Piece, Resolution, Scene
from pactref_ros.sim.speaker import Speaker
from pactref_ros.sim.story import story
from pactref_ros.speech.audio import RATE
from pactref_ros.vision.drawing import annotate

_CHUNK = RATE // 10  # samples
_PACE = 2.0  # times as fast as speech
_CAPTION = 44  # pixels


class Demo:
    def __init__(self, client: Client, nodes: list[str], lang: str, picture: Path) -> None:
        self._client, self._lang, self._picture = client, lang, picture
        self._scene = Scene(())
        self._frames: deque[Image] = deque(maxlen=1)
        self._resolutions: list[Resolution] = []
        self._heard: dict[str | None, records.Utterance] = {}
        self._said = client.collect(String, "say")
        client.subscribe(Image, "image_raw", self._frames.append, NEWEST)
        for topic in ("scene", "speech/fluent", "resolution"):
            client.subscribe(String, topic, self._on_record)
        self._arm = client.collect(String, "arm/state", LATCHED)
        client.publisher(Int16MultiArray, "audio")
        client.publisher(String, "text")
        client.wait_ready(nodes)
        client.wait(lambda: self._scene.pieces and self._frames, "the camera")
        client.wait(lambda: int(client.status_values("resolver")["pieces"]), "the resolver to see")
        self._wait_for_arm()
        print("On the table:", ", ".join(map(_looks, self._scene.pieces)), end="\n\n", flush=True)

    def tell_story(self) -> None:
        speaker, script = Speaker(self._lang), story(self._lang)
        panels = []
        for request in script.requests:
            choice = self._speak(speaker, request.says)
            right = self._is(choice.piece, request.means)
            panels.append(self._panel(request.says, choice, "right" if right else "wrong"))
            if not right and not self._is(
                self._speak(speaker, request.correction).piece, request.means
            ):
                raise UserError("the robot did not follow the correction")
            self._arm.clear()
            self._speak(speaker, script.yes)
            self._wait_for_arm()
            moved = next(p for p in self._scene.pieces if p.best_shape() == request.means)
            print(
                f"  gantry put the {_looks(moved)} down at ({moved.x:.2f}, {moved.y:.2f})\n",
                flush=True,
            )
        self._save([panels[0], panels[-1]])
        print(f"The table with its scores, before and after the name was learned: {self._picture}")

    def converse(self, lines: Iterable[str]) -> None:
        print("Say which piece you want; answer yes or no; invent names. Ctrl-D ends.")
        print(f"{self._picture} shows the table, with the latest scores.\n", flush=True)
        self._save([self._panel("", None, "")])
        typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        # The graph's messages must be taken while we wait for the keyboard.
        threading.Thread(
            target=lambda: list(map(typed.put, chain(lines, [None]))), daemon=True
        ).start()
        while True:
            print("  you    ", end="", flush=True)
            self._client.wait(lambda: not typed.empty(), "a line", float("inf"))
            if (line := typed.get()) is None:
                print()
                return
            if line.strip():
                self._resolutions.clear()
                self._client.send("text", line.strip())
                choice = self._report()
                if choice.piece:
                    self._save([self._panel(line.strip(), choice, "")])

    def _speak(self, speaker: Speaker, sentence: str) -> Resolution:
        print(f"  person {sentence}", flush=True)
        self._resolutions.clear()
        samples = speaker.say(sentence)
        for start in range(0, len(samples), _CHUNK):
            chunk = array("h", samples[start : start + _CHUNK].tobytes())
            self._client.send("audio", Int16MultiArray(data=chunk))
            self._client.pause(_CHUNK / RATE / _PACE)
        return self._report()

    def _report(self) -> Resolution:
        done = self._resolutions
        self._client.wait(lambda: done and done[0].utterance in self._heard, "the robot's choice")
        self._client.pause(0.1)  # a question comes on another topic
        choice = done[0]
        words = self._heard.pop(choice.utterance).words
        if any(word.tag != "fluent" for word in words):
            print("  heard ", *(w.text if w.tag == "fluent" else f"[{w.text}]" for w in words))
        if choice.piece:
            best = heapq.nlargest(3, choice.scores, key=choice.scores.__getitem__)
            first, *rest = (f"{_looks(self._piece(p))} {choice.scores[p]:.0%}" for p in best)
            print(f"  robot  -> {first}   (then {', '.join(rest)})")
        while self._said:
            print(f'  robot  "{self._said.pop(0).data}"')
        return choice

    def _wait_for_arm(self) -> None:
        self._client.wait(lambda: self._arm and self._arm[-1].data == "idle", "the gantry to rest")

    def _on_record(self, message: String) -> None:
        record = records.loads(message.data)
        if isinstance(record, Scene):
            self._scene = record
        elif isinstance(record, Resolution) and record.final:
            self._resolutions.append(record)
        elif isinstance(record, records.Utterance) and record.final:
            self._heard[record.id] = record

    def _piece(self, name: str | None) -> Piece:
        return next((p for p in self._scene.pieces if p.id == name), Piece(name or "?"))

    def _is(self, name: str | None, shape: str) -> bool:
        return self._piece(name).best_shape() == shape

    def _panel(self, words: str, choice: Resolution | None, verdict: str) -> np.ndarray:
        scores, chosen = (choice.scores, choice.piece) if choice else (None, None)
        table = annotate(to_array(self._frames[-1]), self._scene, scores, chosen)
        panel = cv2.copyMakeBorder(
            table, _CAPTION, 4, 4, 4, cv2.BORDER_CONSTANT, value=(40, 34, 30)
        )
        # OpenCV's font has ASCII only.
        caption = f'"{" ".join(map(fold, words.split()))}"' if words else ""
        caption += f": {verdict}" if verdict else ""
        cv2.putText(
            panel, caption, (14, 29), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (255,) * 3, 1, cv2.LINE_AA
        )
        return panel

    def _save(self, panels: list[np.ndarray]) -> None:
        self._picture.write_bytes(cv2.imencode(".png", np.hstack(panels))[1].tobytes())


def _looks(piece: Piece) -> str:
    return f"{piece.best_colour()} {piece.best_shape()}"
