"""Finds the folder of a Vosk model."""

import shlex
from pathlib import Path

import platformdirs

from pactref_ros.errors import UserError
from pactref_ros.speech.settings import MICROPHONE, TINY, AsrSettings, speech_language

TINY_MODELS = Path(__file__).resolve().parents[1] / "models" / "speech"

# Vosk reads two layouts, each with a whole graph or with one in two parts.
_LAYOUTS = (
    ("am/final.mdl", "conf/mfcc.conf", "graph/HCLG.fst"),
    ("am/final.mdl", "conf/mfcc.conf", "graph/HCLr.fst", "graph/Gr.fst"),
    ("final.mdl", "mfcc.conf", "HCLG.fst"),
    ("final.mdl", "mfcc.conf", "HCLr.fst", "Gr.fst"),
)


def official_folder(lang: str) -> Path:
    """Where `pactref fetch` puts the language's model."""
    name = speech_language(lang).model
    if not name or Path(name).name != name:
        raise UserError(f"language {lang} names no Vosk model in [speech]: give a model's folder")
    return platformdirs.user_cache_path("pactref") / name


def find_model(settings: AsrSettings) -> Path:
    fetch = f"`pactref fetch speech --lang {shlex.quote(settings.lang)}`"
    if settings.speech_model == TINY:
        folder = TINY_MODELS / f"{TINY}-{settings.lang}"
        if not folder.is_dir():
            raise UserError(f"there is no tiny speech model for the language {settings.lang!r}")
    elif settings.speech_model:
        folder = Path(settings.speech_model).expanduser()
    else:
        folder = official_folder(settings.lang)
        if not folder.is_dir():
            raise UserError(f"no speech model yet: run {fetch}")
    folder = model_in(folder)
    if settings.source == MICROPHONE and folder.resolve().is_relative_to(TINY_MODELS):
        raise UserError(f"the tiny model cannot hear people: run {fetch} and use that model")
    return folder


def model_in(folder: Path) -> Path:
    """The folder itself, or the one model inside it, as unpacking an archive leaves it."""
    if not folder.is_dir():
        cause = "give the unpacked model's folder" if folder.exists() else "no such folder"
        raise UserError(f"speech model {folder}: {cause}")
    if not _missing(folder):
        return folder
    inner = [child for child in folder.iterdir() if not _missing(child)]
    if len(inner) == 1:
        return inner[0]
    if inner:
        raise UserError(f"{folder} holds {len(inner)} speech models: give the folder of one")
    raise UserError(f"{folder} is not a Vosk model: it lacks {', '.join(_missing(folder))}")


def _missing(folder: Path) -> list[str]:
    lacking = ([name for name in layout if not (folder / name).is_file()] for layout in _LAYOUTS)
    return min(lacking, key=len)
