"""What a recorded run tells: its trials, as a table and as a dialogue to train on."""

from dataclasses import replace

from msgspec.structs import asdict

from pactref_ros.bags.reader import Bag
from pactref_ros.corpus.own import single_expression
from pactref_ros.corpus.types import Dialogue, Role, Turn
from pactref_ros.dialogue.report import State, TrialRow
from pactref_ros.errors import UserError
from pactref_ros.records import Game, Partner, Scene

# A restarted resolver numbers utterances afresh, so a trial's id alone may recur.
_Key = tuple[str, float | None]


def trial_table(bag: Bag) -> list[dict[str, object]]:
    """One row a trial, with the settings and the model that were in force."""
    rows: dict[_Key, dict[str, object]] = {}
    first_states: dict[_Key, State | None] = {}
    state = bag.state
    for _, item in _recorded(bag):
        if isinstance(item, State):
            state = item
        elif isinstance(item, TrialRow):
            setup = first_states.setdefault(_key(item), state)
            rows[_key(item)] = _columns(item) | (_setup(setup) if setup else {})
    return list(rows.values())


def recorded_dialogues(bag: Bag) -> list[Dialogue]:
    """One for each partner, of the expressions whose piece they confirmed."""
    scene, game, partner = Scene(()), 0, 0
    situations: dict[_Key, tuple[Scene, int, int]] = {}
    rows: dict[_Key, TrialRow] = {}
    for _, item in _recorded(bag):
        if isinstance(item, Scene):
            scene = item
        elif isinstance(item, Game | Partner):
            game, partner = game + 1, partner + isinstance(item, Partner)
        elif isinstance(item, TrialRow):
            situations.setdefault(_key(item), (scene, game, partner))
            rows[_key(item)] = item
    turns: dict[int, list[Turn]] = {}
    for key, row in rows.items():
        scene, game, partner = situations[key]
        if row.confirmed and any(piece.id == row.confirmed for piece in scene.pieces):
            turns.setdefault(partner, []).append(_turn(row, row.confirmed, scene, game))
    if not turns:
        raise UserError(f"{bag.path} has no confirmed choice to learn from")
    return [Dialogue(bag.dialogue, tuple(own)) for own in turns.values()]


def _key(row: TrialRow) -> _Key:
    return row.trial, row.started


def _recorded(bag: Bag) -> Bag:
    if not bag.has("trials"):
        raise UserError(f"{bag.path} has no trials: record a run with record:=FOLDER")
    return bag


def _turn(row: TrialRow, piece: str, scene: Scene, game: int) -> Turn:
    parsed = single_expression(row.text, piece)
    role: Role = "target" if row.target else "landmark"
    expressions = tuple(replace(e, role=role, before=row.before) for e in parsed.expressions)
    times = (row.started or 0.0, row.ended or 0.0)
    return Turn(row.speaker or "A", *times, parsed.words, expressions, scene, row.text, game=game)


def _columns(row: TrialRow) -> dict[str, object]:
    def since_start(time: float | None) -> float | None:
        return None if time is None or row.started is None else round(time - row.started, 3)

    plain = {
        k: v for k, v in asdict(row).items() if k not in ("chosen", "ended", "answered", "scores")
    }
    return plain | {
        "rejected": " ".join(row.rejected),
        "right": None
        if row.confirmed is None and not row.rejected
        else row.first_guess == row.confirmed,
        "seconds_to_choice": since_start(row.chosen),
        "seconds_to_final": since_start(row.ended),
        "seconds_to_answer": since_start(row.answered),
    }


def _setup(state: State) -> dict[str, object]:
    settings = {f"setting_{name}": value for name, value in state.settings.items()}
    return {"method": state.method, "model_version": state.model, **settings}
