"""Finds and reads the dialogues in a clone of PentoRef."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from pactref_ros.corpus.pentocv import read_pentocv
from pactref_ros.corpus.take import read_take
from pactref_ros.corpus.types import Dialogue
from pactref_ros.errors import UserError

_CORPORA = {
    "pentocv": ("PENTOCV_PENTOREF", "*.eaf", read_pentocv),
    "take": ("TAKE_PENTOREF", "*.TextGrid", read_take),
    "takecv": ("TAKECV_PENTOREF", "*.TextGrid", read_take),
}


def read_corpus(
    root: Path | str, *, exclude: Collection[str] = (), only: Collection[str] = ()
) -> list[Dialogue]:
    """`exclude` and `only` name dialogues ("pentocv/r6") or whole corpora ("take")."""
    readers = find_dialogues(Path(root))
    if not readers:
        folders = ", ".join(folder for folder, _, _ in _CORPORA.values())
        raise UserError(
            f"{root} is not a clone of PentoRef: it has no transcripts in {folders}; "
            "`pactref fetch` gets one"
        )
    return [readers[name]() for name in select(readers, exclude=exclude, only=only)]


def find_dialogues(root: Path) -> dict[str, Callable[[], Dialogue]]:
    """A reader for each dialogue's id. Nothing is read yet."""
    readers: dict[str, Callable[[], Dialogue]] = {}
    for corpus, (folder, pattern, read) in _CORPORA.items():
        data = root / folder / "derived_data"
        for run in sorted((data / "transcription_annotation").glob("*/")):
            if transcripts := sorted(p for p in run.glob(pattern) if not p.name.startswith(".")):
                name = f"{corpus}/{run.name}"
                scenes = data / "multimodal_data" / "scene_information" / run.name
                readers[name] = partial(read, name, transcripts, scenes)
    return readers


def select(ids: Collection[str], *, exclude: Collection[str], only: Collection[str]) -> list[str]:
    """A name that matches nothing is an error: a typing slip must not leak test data."""

    def matching(names: Collection[str]) -> set[str]:
        found: set[str] = set()
        for name in names:
            wanted = name.lower().strip("/ ")
            hits = {i for i in ids if wanted in (i.lower(), i.lower().partition("/")[0])}
            if not hits and len(named := [i for i in ids if i.lower().endswith(f"/{wanted}")]) == 1:
                hits = set(named)
            if not hits:
                raise UserError(f"no dialogue is called {name!r}; there are {', '.join(ids)}")
            found |= hits
        return found

    kept = (matching(only) if only else set(ids)) - matching(exclude)
    return [i for i in ids if i in kept]
