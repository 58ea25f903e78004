"""A trained model: a folder with a manifest, the taggers, and one part for each method."""

import hashlib
import tempfile
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.language.taggers import Taggers
from pactref_ros.resolver.interface import Resolver

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "models" / "default"
_MANIFEST = "model.json"
_CLASSES = {"ranker": "RankerModel", "paper": "PaperModel"}
METHODS = tuple(_CLASSES)


class Method(Protocol):
    def resolver(self, lang: str, finder: Any) -> Resolver: ...

    def save(self, folder: Path) -> None: ...


class _Format(msgspec.Struct):
    format: int


class _Manifest(_Format):
    methods: tuple[str, ...]
    dialogues: tuple[str, ...]
    version: str


class Model:
    def __init__(
        self, dialogues: tuple[str, ...], taggers: Taggers, methods: Mapping[str, Method | Path]
    ) -> None:
        """The first of `methods` is the default. One given as its folder is read on first use."""
        self.dialogues = dialogues  # all that any part was trained on
        self.taggers = taggers
        self.version = "unsaved"  # a digest of the saved files
        self._methods = dict(methods)

    @property
    def method(self) -> str:
        return next(iter(self._methods))

    def resolver(self, lang: str, method: str = "default") -> Resolver:
        return self._part(method).resolver(lang, self.taggers.mention_finder(lang))

    @classmethod
    def load(cls, folder: str | Path = "") -> "Model":
        """Without a folder, the model that ships."""
        path = Path(folder).expanduser() if folder else SHIPPED
        if not (path / _MANIFEST).is_file():
            raise UserError(f"{path} is not a model: it has no {_MANIFEST} (see `pactref train`)")
        text = (path / _MANIFEST).read_bytes()
        try:
            if (found := msgspec.json.decode(text, type=_Format).format) != FORMAT:
                raise UserError(f"{path} has model format {found}: it needs a newer pactref_ros")
            manifest = msgspec.json.decode(text, type=_Manifest)
        except msgspec.MsgspecError as error:
            raise UserError(f"{path / _MANIFEST} is damaged: {error}") from None
        methods = {name: path / name for name in manifest.methods if name in _CLASSES}
        if not methods:
            raise UserError(f"{path / _MANIFEST} names none of the methods {', '.join(METHODS)}")
        model = cls(manifest.dialogues, Taggers.load(path / "language"), methods)
        model.version = manifest.version
        return model

    def save(self, folder: Path) -> None:
        """Writes the whole model or nothing, and replaces nothing but an earlier model's parts."""
        check_target(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
            new = Path(scratch)
            parts: dict[str, Taggers | Method] = {
                "language": self.taggers,
                **{name: self._part(name) for name in self._methods},
            }
            for name, part in parts.items():
                (new / name).mkdir()
                part.save(new / name)
            digest = hashlib.sha256()
            for file in sorted(new.glob("*/*")):
                digest.update(file.read_bytes())
            self.version = digest.hexdigest()[:12]
            manifest = _Manifest(FORMAT, tuple(self._methods), self.dialogues, self.version)
            (new / _MANIFEST).write_bytes(
                msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
            )
            # The manifest goes first and comes last: it never lists another model's dialogues.
            for name in (_MANIFEST, "language", *METHODS):
                if (folder / name).exists():
                    (folder / name).rename(new / f"old-{name}")
            for name in (*parts, _MANIFEST):
                (new / name).rename(folder / name)

    def _part(self, method: str) -> Method:
        name = self.method if method == "default" else method
        if name not in self._methods:
            raise UserError(
                f"this model lacks the method {name}: use `pactref train --method {name}`"
            )
        part = self._methods[name]
        if isinstance(part, Path):
            kind = getattr(import_module(f"pactref_ros.resolver.{name}"), _CLASSES[name])
            loaded: Method = kind.load(part)
            part = self._methods[name] = loaded
        return part


def check_target(folder: Path) -> None:
    if folder.exists() and not (folder / _MANIFEST).is_file() and any(folder.iterdir()):
        raise UserError(f"{folder} holds other files than a model: give a new or empty folder")
