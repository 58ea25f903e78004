"""Whose pacts are whose, and how they outlive ids, crashes and a failing store."""

import json
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from msgspec.structs import replace
from ranker_table import Talk, ranker, table

from pactref_ros.errors import UserError
from pactref_ros.records import Piece, Scene
from pactref_ros.resolver.partners import PartnerResolver
from pactref_ros.resolver.store import PactStore, default_store

BEFORE = table("1 grey F", "2 red X", "3 green T", "4 brown Y")
AFTER = table("14 brown Y", "13 green T", "12 red X", "11 grey F")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "pacts.sqlite"


@pytest.fixture
def start(path):
    """Starts a robot. One that the test leaves open has crashed, as far as the next can tell."""
    started = []

    def start(scene, partner=None, run="", store=path):
        started.append(PartnerResolver(lambda: ranker("en"), store, run))
        if partner:
            started[-1].change_partner(partner)
        return Talk(scene, resolver=started[-1])

    yield start
    for resolver in started:
        resolver.close()


def stored(path, **whose):
    with closing(PactStore(path)) as store:
        return [row.text for row in store.rows(**whose)]


def test_a_named_partners_pacts_outlive_a_crash_and_new_ids(start):
    start(BEFORE, "Anna").teach("the cactus", "1")
    talk = start(AFTER, "anna ")
    assert talk.resolver.name_of("11") == "the cactus"
    assert talk.say("the cactus") == "11"


@pytest.mark.parametrize("keeps", [True, False])
@pytest.mark.parametrize("next_partner", ["ben", None])
def test_pacts_never_leak_to_the_next_partner(start, path, next_partner, keeps):
    talk = start(BEFORE, "anna", store=path if keeps else None)
    talk.teach("the cactus", "1")
    talk.resolver.change_partner(next_partner)
    assert talk.say("the cactus") == "nothing fits"
    talk.resolver.change_partner("anna")
    assert talk.say("the cactus") == "1"
    assert path.exists() == keeps


def test_an_unnamed_partners_pacts_survive_a_crash_but_not_the_run(start, path):
    first = start(BEFORE, run="monday")
    first.teach("the cactus", "1")
    again = start(AFTER, run="monday")
    assert (first.resolver.resumed, again.resolver.resumed) == (False, True)
    assert again.say("the cactus") == "11"
    assert stored(path) == []
    again.resolver.close()
    assert not any(b"cactus" in file.read_bytes() for file in path.parent.iterdir())


def test_what_a_killed_run_left_is_deleted_by_the_next(start, path):
    start(BEFORE, run="monday").teach("the cactus", "1")
    assert start(BEFORE, run="tuesday").say("the cactus") == "nothing fits"
    assert stored(path, run="monday") == []


def test_a_crashed_run_resumes_with_its_partner(start):
    start(BEFORE, "anna", run="monday").teach("the cactus", "1")
    again = start(AFTER, run="monday")
    assert (again.resolver.partner, again.say("the cactus")) == ("anna", "11")


def test_a_piece_that_gets_a_new_id_keeps_its_name(start):
    talk = start(BEFORE, store=None)
    talk.teach("the cactus", "1")
    for new in ("5", "6"):
        talk.resolver.see(Scene(BEFORE.pieces[1:]))
        assert talk.say("the cactus") == "nothing fits"
        talk.resolver.see(Scene((*BEFORE.pieces[1:], Piece(new, "F", "grey"))))
        assert talk.say("the cactus") == new


def test_the_old_id_may_linger_unseen(start):
    talk = start(BEFORE, store=None)
    talk.teach("the cactus", "1")
    ghost = replace(BEFORE.pieces[0], visible=False)
    talk.resolver.see(Scene((ghost, *BEFORE.pieces[1:], Piece("5", "F", "grey"))))
    talk.say("the cactus")
    assert talk.best == "5"


@pytest.mark.parametrize(
    "scene",
    [
        table("2 grey F", "3 red X", "4 green T", "1 brown Y"),
        table("2 grey F", "1 red X", "3 green T", "4 brown Y"),
    ],
)
def test_a_name_follows_the_piece_when_ids_are_shuffled(start, scene):
    talk = start(BEFORE, store=None)
    talk.teach("the cactus", "1")
    talk.resolver.see(scene)
    assert talk.say("the cactus") == "2"


def test_a_flickering_label_costs_no_pact(start):
    talk = start(BEFORE, store=None)
    talk.teach("the cactus", "1")
    talk.resolver.see(table("1 grey N", "2 red X", "3 green T", "4 brown Y"))
    assert talk.say("the cactus") == "1"


def test_a_neighbour_that_flickers_into_its_looks_does_not_take_its_name(start):
    talk = start(BEFORE, store=None)
    talk.teach("the cactus", "1")
    talk.resolver.see(table("1 grey N", "2 grey F", "3 green T", "4 brown Y"))
    assert talk.say("the cactus") == "1"


def test_twins_share_a_stored_name_until_one_is_confirmed(start):
    start(BEFORE, "anna").teach("the cactus", "1", times=3)
    talk = start(table("a grey F", "b grey F", "c red X"), "anna")
    assert talk.say("the cactus") == "ask"
    assert talk.reading.scores["a"] == pytest.approx(talk.reading.scores["b"])
    assert talk.reading.scores["a"] > 0.45
    talk.resolver.confirm(talk.reading, "b")
    talk.teach("the cross", "c")
    assert talk.say("the cactus") == "b"


def test_a_twin_that_lay_beside_a_piece_does_not_inherit_its_name(start):
    talk = start(table("a grey F", "b grey F", "c red X"), store=None)
    talk.teach("the cactus", "a")
    talk.resolver.see(table("b grey F", "c red X"))
    assert talk.say("the cactus") == "nothing fits"


def test_objects_without_looks_are_known_by_their_ids(start):
    scene = Scene((Piece("mug"), Piece("keys")))
    start(scene, "anna").teach("the cactus", "keys")
    assert start(scene, "anna").say("the cactus") == "keys"


def test_a_renaming_holds_whichever_piece_comes_back_last(start):
    talk = start(BEFORE, "anna")
    talk.teach("the cactus", "1", times=5)
    talk.teach("the cactus", "4")
    talk = start(Scene(AFTER.pieces[:3]), "anna")
    assert talk.say("the cactus") == "14"
    talk.resolver.see(AFTER)
    talk.resolver.new_game()
    assert talk.say("the cactus") == "14"


def test_a_retracted_confirmation_leaves_the_store_and_the_new_id(start, path):
    talk = start(BEFORE, "anna")
    lesson = talk.teach("the cactus", "1")
    talk.resolver.see(AFTER)
    assert talk.say("the cactus") == "11"
    talk.resolver.retract(lesson)
    assert talk.say("the cactus") == "nothing fits"
    assert stored(path) == []


def test_pronouns_and_places_are_not_stored(start, path):
    talk = start(BEFORE, "anna")
    for text in ("the red cross", "take it", "the left one"):
        talk.teach(text, "2")
    assert stored(path) == ["the red cross"]


def test_pacts_can_be_handed_to_a_replay_as_json(start):
    live = start(BEFORE, "anna")
    live.teach("the cactus", "1")
    assert [pact["text"] for pact in live.resolver.pacts()] == ["the cactus"]
    replay = start(AFTER, store=None)
    replay.resolver.change_partner("anna", json.loads(json.dumps(live.resolver.stored("anna"))))
    assert replay.say("the cactus") == "11"


def test_only_the_owner_can_read_the_store(start):
    start(BEFORE, "anna", store=default_store()).teach("the cactus", "1")
    for file in (default_store().parent, *default_store().parent.iterdir()):
        assert not stat.S_IMODE(file.stat().st_mode) & 0o077


def test_a_commit_survives_a_killed_process(path):
    code = (
        "import os, pathlib, sys; from pactref_ros.resolver.store import *;"
        "s = PactStore(pathlib.Path(sys.argv[1]));"
        "s.add(Row('anna', 'the cactus', '1', 'F', 'grey'), ''); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 9
    assert stored(path) == ["the cactus"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "newer pactref"),
        ("PRAGMA application_id = 7", "another program's"),
        ("DROP TABLE pacts", "damaged"),
    ],
)
def test_a_database_that_is_not_ours_to_read(path, statement, message):
    PactStore(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)
    with pytest.raises(UserError, match=message):
        stored(path)


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("not a database " * 100)
    with pytest.raises(UserError, match=r"notes\.txt.*damaged"):
        PactStore(notes)
    assert notes.read_text() == "not a database " * 100


def test_a_second_writer_delays_a_pact_but_loses_none(start, path):
    talk = start(BEFORE, "anna")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        talk.teach("the cactus", "1")
        assert "another program" in talk.resolver.problem
        assert talk.say("the cactus") == "1"
    talk.teach("the cross", "2")
    assert talk.resolver.problem is None
    assert stored(path) == ["the cactus", "the cross"]


def test_a_full_disk_is_reported_and_the_dialogue_goes_on(start):
    talk = start(BEFORE, "anna")
    talk.resolver._store._db.execute("PRAGMA max_page_count = 1")  # no page beyond those in use
    talk.say("the " + "cactus " * 900, mention=True)
    talk.resolver.confirm(talk.reading, "1")
    assert talk.say("the cactus") == "1"
    with pytest.raises(UserError, match="disk is full"):
        talk.resolver.close()


def test_a_name_that_put_a_no_right_outlives_a_restart(start):
    scene = table("u yellow U", "t green T", "x red X")
    talk = start(scene, "anna")
    assert talk.say("the bridge") == "u"
    talk.no()
    talk.resolver.confirm(talk.reading, "t")
    assert start(scene, "anna").say("the bridge") == "t"


def test_confirming_one_twins_name_does_not_give_it_the_others(start):
    talk = start(table("1 blue L", "2 blue L", "3 red X"), "anna")
    talk.teach("the boot", "1")
    talk.teach("the sock", "2")
    talk = start(table("11 blue L", "12 blue L", "13 red X"), "anna")
    talk.teach("the boot", "11")
    assert talk.say("the sock") != "11"
    assert talk.best == "12"
