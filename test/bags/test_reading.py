"""Bags in the states that users have them in."""

import resource
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import zstandard
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer
from talk import TABLE

from pactref_ros.bags.contents import FORMAT, About
from pactref_ros.bags.messages import IMAGE, SAMPLES, STRING, message_types
from pactref_ros.bags.reader import Bag
from pactref_ros.bags.writer import BagWriter
from pactref_ros.errors import UserError
from pactref_ros.records import Feedback, Partner, Scene, Utterance, dumps

WORDS = [f"piece number {n}" for n in range(40)]


def write(path, storage="sqlite3", words=WORDS, about=About(FORMAT, "own/anna")):  # noqa: B008
    with BagWriter(path, about, storage) as bag:
        bag.record(1.0, TABLE)
        for text in words:
            bag.record(2.0, Utterance(text))
    return path


def foreign(path, messages, storage="sqlite3", compression=None):
    """As another recorder writes it."""
    writer = Writer(path, version=9, storage_plugin=StoragePlugin[storage.upper()])
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    types, connections = message_types(), {}
    with writer:
        for stamp, (topic, data) in enumerate(messages, 1):
            kind = "std_msgs/msg/Bool" if isinstance(data, bool) else STRING
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=types)
            serialised = types.serialize_cdr(types.types[kind](data), kind)
            writer.write(connections[topic], stamp * 10**9, serialised)
    return path


def texts(path, **topics):
    return [item.text for _, item in Bag(path, topics) if isinstance(item, Utterance)]


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_our_bag_is_a_standard_one_that_only_its_owner_reads(tmp_path, storage):
    path = write(tmp_path / "bag", storage)
    with Reader(path) as reader:
        stamps = [stamp for _, stamp, _ in reader.messages()]
        assert {c.topic for c in reader.connections} == {
            "/pactref/bag/about",
            "/pactref/scene",
            "/pactref/speech/heard",
        }
    assert stamps == sorted(set(stamps))
    assert not any(file.stat().st_mode & 0o077 for file in (path, *path.iterdir()))


@pytest.mark.parametrize(("storage", "suffix"), [("sqlite3", "db3"), ("mcap", "mcap")])
def test_a_bare_file_still_names_its_dialogue(tmp_path, storage, suffix):
    bare = shutil.copy(
        write(tmp_path / "bag", storage) / f"bag.{suffix}", tmp_path / f"a #1.{suffix}"
    )
    assert (texts(bare), Bag(bare).dialogue) == (WORDS, "own/anna")


def test_a_split_bag_is_read_in_the_order_of_its_numbers(tmp_path):
    (tmp_path / "split").mkdir()
    for n in range(12):
        part = write(tmp_path / f"p{n}", words=WORDS[n : n + 1])
        shutil.copy(part / f"p{n}.db3", tmp_path / "split" / f"run_{n}.db3")
    assert texts(tmp_path / "split") == WORDS[:12]


@pytest.mark.parametrize(
    ("storage", "mode"),
    [("sqlite3", "FILE"), ("sqlite3", "MESSAGE"), ("mcap", "FILE"), ("mcap", "STORAGE")],
)
def test_a_compressed_bag(tmp_path, storage, mode):
    messages = [("/pactref/text", text) for text in WORDS]
    assert texts(foreign(tmp_path / "bag", messages, storage, CompressionMode[mode])) == WORDS


def test_an_interrupted_compression_does_not_double_the_bag(tmp_path):
    file = write(tmp_path / "bag") / "bag.db3"
    file.with_suffix(".db3.zstd").write_bytes(zstandard.compress(file.read_bytes())[:100])
    assert texts(tmp_path / "bag") == WORDS


def test_an_old_bag_without_message_definitions(tmp_path):
    database = sqlite3.connect(write(tmp_path / "bag") / "bag.db3")
    database.executescript("DROP TABLE message_definitions; DROP TABLE schema; DROP TABLE metadata")
    database.close()
    assert texts(tmp_path / "bag") == WORDS


@pytest.mark.parametrize(("storage", "suffix"), [("sqlite3", "db3"), ("mcap", "mcap")])
def test_a_file_cut_short_gives_what_is_whole_and_says_so(tmp_path, storage, suffix, caplog):
    words = [f"{n} " + "x" * 900 for n in range(3000)]
    file = write(tmp_path / "bag", storage, words) / f"bag.{suffix}"
    (tmp_path / "bag" / "metadata.yaml").unlink()
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 9 // 10])
    kept = texts(tmp_path / "bag")
    assert len(kept) > 1000
    assert kept == words[: len(kept)]
    assert "cut short" in caplog.text


def test_messages_still_in_a_crashed_recorders_log_are_read(tmp_path):
    database = sqlite3.connect(write(tmp_path / "bag", words=WORDS[:1]) / "bag.db3")
    database.execute("PRAGMA journal_mode = WAL")
    with database:
        database.execute(
            "INSERT INTO messages SELECT 9, topic_id, timestamp, data FROM messages WHERE id = 3"
        )
    crashed = shutil.copytree(tmp_path / "bag", tmp_path / "crashed")
    database.close()
    before = {file: file.read_bytes() for file in crashed.iterdir()}
    assert texts(crashed) == WORDS[:1] * 2
    assert {file: file.read_bytes() for file in crashed.iterdir()} == before


def test_other_topic_names_are_recognised_or_can_be_given(tmp_path):
    messages = [("/cam/objects", dumps(TABLE)), ("/asr", "the red cross"), ("/robot/confirm", True)]
    path = foreign(tmp_path / "bag", messages)
    with pytest.raises(UserError, match=r"--topic text=TOPIC.*/asr"):
        Bag(path)
    scene, words, yes = (item for _, item in Bag(path, {"text": "asr"}))
    assert (scene.pieces, words.text) == (TABLE.pieces, "the red cross")
    assert yes == Feedback(correct=True, received=3.0)


def test_two_topics_for_one_role_are_not_guessed_between(tmp_path):
    with pytest.raises(UserError, match="both look like text"):
        Bag(foreign(tmp_path / "bag", [("/a/text", "one"), ("/b/text", "two")]))


def test_words_recorded_at_every_stage_are_played_once_and_bad_ones_are_counted(tmp_path):
    fluent = dumps(Utterance("the cross"))
    messages = [
        ("/p/text", "the uh cross"),
        ("/p/speech/fluent", fluent),
        ("/p/speech/fluent", "{"),
    ]
    bag = Bag(foreign(tmp_path / "bag", [*messages, ("/p/arm/command", "{}"), ("/p/stop", False)]))
    assert [item.text for _, item in bag] == ["the cross"]
    assert bag.skipped == 1


def roles(path, **topics):
    return set(Bag(path, topics).firsts)


def test_sound_and_frames_count_only_where_words_and_scenes_are_missing(tmp_path):
    with BagWriter(tmp_path / "bag", About(FORMAT)) as bag:
        for topic in ("left/image_raw", "right/image_raw"):
            bag.serialised(1.0, topic, IMAGE, b"")
        bag.serialised(1.0, "audio", SAMPLES, b"")
        bag.record(1.0, TABLE)
        bag.text(2.0, "text", "the cross")
    assert roles(tmp_path / "bag") == {"bag/about", "scene", "text"}
    given = {"audio": "pactref/audio", "image_raw": "/pactref/left/image_raw"}
    assert roles(tmp_path / "bag", **given) >= {"audio", "image_raw"}


def test_a_journals_opening_counts_once(tmp_path):
    opening = [Partner("anna"), TABLE]
    journal = [*opening, Utterance("one", seq=7), *opening, Utterance("two", seq=8), Partner(seq=9)]
    bag = Bag(foreign(tmp_path / "bag", [("/p/dialogue/journal", dumps(r)) for r in journal]))
    kinds = [Partner, Scene, Utterance, Utterance, Partner]
    assert [(item.seq, type(item)) for _, item in bag] == list(enumerate(kinds))


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_opening_a_bag_does_not_read_its_video(tmp_path, storage):
    frame, frames = bytes(640 * 480 * 3), 60
    with BagWriter(tmp_path / "bag", About(FORMAT), storage) as bag:
        for n in range(frames):
            bag.serialised(n, "image_raw", IMAGE, frame)
        bag.text(frames, "text", "the cross")
    before = bytes_read()
    assert Bag(tmp_path / "bag").needs_detector
    assert bytes_read() - before < len(frame) * frames / 5


def test_a_topic_without_messages_does_not_hide_others_in_a_damaged_file(tmp_path):
    file = write(tmp_path / "bag", words=["x" * 900] * 300) / "bag.db3"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("INSERT INTO topics VALUES (0, '/silent', ?, 'cdr', '', '')", [STRING])
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert len(texts(file)) > 100


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_a_full_disk_is_named_and_leaves_no_half_bag(tmp_path, storage):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(UserError, match=r"cannot write .*bag"):
            write(tmp_path / "bag", storage, ["x" * 900] * 300)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (tmp_path / "bag").exists()


def test_what_cannot_be_read_or_written_is_refused_with_its_cause(tmp_path):
    with pytest.raises(UserError, match="update pactref_ros"):
        Bag(write(tmp_path / "newer", about=About(FORMAT + 1)))
    with pytest.raises(UserError, match="exists already"):
        write(tmp_path / "newer")
    with pytest.raises(UserError, match="not a ROS 2 bag"):
        Bag(tmp_path)
    (tmp_path / "junk.mcap").write_text("hello")
    with pytest.raises(UserError, match="no whole message"):
        Bag(tmp_path / "junk.mcap")
