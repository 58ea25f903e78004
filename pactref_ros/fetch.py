"""Downloads that either complete or leave nothing behind."""

import http.client
import logging
import os
import shutil
import subprocess
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs
from tqdm import tqdm

from pactref_ros.errors import UserError
from pactref_ros.speech.engine import Engine
from pactref_ros.speech.models import model_in, official_folder

SPEECH_URL = "https://alphacephei.com/vosk/models"
CORPUS_URL = "https://github.com/clp-research/pentoref.git"
CORPUS_COMMIT = "a569f0e"

_TIMEOUT_SECONDS = 30
_log = logging.getLogger(__name__)


def fetch_speech_model(lang: str, url: str = SPEECH_URL) -> Path:
    """`url` is that of the archive, or of the folder that holds it. A damaged copy is replaced."""
    folder = official_folder(lang)
    if folder.exists():
        try:
            Engine(model_in(folder))
        except UserError as error:
            _log.warning("%s; fetching it again", error)
        else:
            _log.info("%s is there already", folder.name)
            return folder
    if not url.endswith(".zip"):
        url = f"{url.rstrip('/')}/{folder.name}.zip"
    with _beside(folder) as work, tempfile.TemporaryFile(dir=work) as archive:
        _download(url, archive)
        unpacked = work / "unpacked"
        try:
            zipfile.ZipFile(archive).extractall(unpacked)
            model = model_in(unpacked)
            Engine(model)
        except (zipfile.BadZipFile, zlib.error, EOFError, UserError) as error:
            cause = str(error).replace(str(unpacked), "the archive")
            raise UserError(f"{url} gave no usable speech model: {cause}") from None
        if folder.exists():
            folder.rename(work / "damaged")
        model.rename(folder)
    return folder


def fetch_corpus(folder: Path | None, url: str = CORPUS_URL, commit: str = CORPUS_COMMIT) -> Path:
    """Clones PentoRef. A folder that holds anything else is never touched."""
    folder = (folder or platformdirs.user_cache_path("pactref") / "pentoref").expanduser().resolve()
    commit = commit.lower()
    if len(commit) < len(CORPUS_COMMIT) or set(commit) - set("0123456789abcdef"):
        raise UserError(
            f"{commit!r} is not a commit's hash of at least {len(CORPUS_COMMIT)} digits"
        )
    if not shutil.which("git"):
        raise UserError("fetching the corpus needs git: run `sudo apt install git`")
    if folder.exists() and any(folder.iterdir()):
        if not _is_at(folder, commit):
            raise UserError(f"{folder} holds something else: give an empty or new folder with -o")
        _log.info("PentoRef is there already")
        return folder
    with _beside(folder) as work:
        clone = work / "clone"
        _log.info("cloning %s", url)
        if _git("clone", "--no-checkout", "--progress", "--", url, clone, show=True).returncode:
            raise UserError(f"git could not clone {url}")
        if _git("-C", clone, "checkout", "--detach", commit).returncode or not _is_at(
            clone, commit
        ):
            raise UserError(f"could not check out the commit {commit} of {url}")
        clone.rename(folder)
    return folder


@contextmanager
def _beside(folder: Path) -> Iterator[Path]:
    """A scratch folder on the same file system, from which a rename is one step."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder.parent) as work:
        yield Path(work)


def _download(url: str, file: IO[bytes]) -> None:
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            size = int(response.headers.get("Content-Length", 0))
            name = url.rpartition("/")[2]
            with tqdm.wrapattr(response, "read", total=size or None, desc=name) as counted:
                shutil.copyfileobj(counted, file)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise UserError(f"could not download {url}: {getattr(error, 'reason', error)}") from None
    if file.tell() < size:
        raise UserError(f"the download of {url} broke off after {file.tell()} of {size} bytes")


def _is_at(clone: Path, commit: str) -> bool:
    head = _git("--git-dir", clone / ".git", "rev-parse", "HEAD")
    return head.returncode == 0 and head.stdout.startswith(commit)


def _git(*arguments: str | Path, show: bool = False) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["git", "-c", "core.autocrlf=false", *arguments],
        stdout=subprocess.PIPE,
        stderr=None if show else subprocess.DEVNULL,
        text=True,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
    )
