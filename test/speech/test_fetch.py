"""Every address here is a server or a repository that the test has set up."""

import io
import signal
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import soundfile

from pactref_ros.errors import UserError
from pactref_ros.fetch import fetch_corpus, fetch_speech_model
from pactref_ros.speech.audio import RATE
from pactref_ros.speech.models import TINY_MODELS, official_folder

NAME = "vosk-model-small-en-us-0.15"


def archive(without="", **replaced):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as out:
        for path in (TINY_MODELS / "tiny-en").rglob("*.*"):
            if path.name != without:
                inside = f"{NAME}/{path.relative_to(TINY_MODELS / 'tiny-en')}"
                out.writestr(inside, replaced.get(path.stem, path.read_bytes()))
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path != f"/{NAME}.zip":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", len(self.server.body))
        self.end_headers()
        self.wfile.write(self.server.body[: self.server.cut])
        self.server.sent.set()
        return self.server.may_close.wait(30)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.body, server.cut, server.asked = archive(), None, []
        server.sent, server.may_close = threading.Event(), threading.Event()
        server.may_close.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.may_close.set()
        server.shutdown()


def cached():
    return [path.name for path in official_folder("en").parent.iterdir()]


def test_a_fetched_model_is_the_default_from_then_on(pactref, server, say, tmp_path):
    soundfile.write(tmp_path / "yes.wav", say("yes"), RATE)
    done = pactref("fetch", "speech", "--lang", "en", "--url", server.url)
    assert done.stdout == f"{official_folder('en')}\n"
    assert "100%" in done.stderr
    assert cached() == [NAME]
    assert pactref("transcribe", "--lang", "en", tmp_path / "yes.wav").stdout == "yes\n"


def test_a_model_is_fetched_again_only_if_it_is_damaged(server):
    folder = fetch_speech_model("en", server.url)
    fetch_speech_model("en", server.url)
    assert len(server.asked) == 1
    (folder / "am" / "final.mdl").write_bytes(b"")
    fetch_speech_model("en", server.url)
    assert (folder / "am" / "final.mdl").stat().st_size > 0
    assert cached() == [NAME]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"cut": 5000}, "broke off after 5000"),
        ({"body": b"<html>Please log in</html>"}, "not a zip"),
        ({"body": archive(without="final.mdl")}, "lacks am/final.mdl"),
        ({"body": archive(final=b"nonsense")}, "damaged"),
        ({"body": archive()[:9000] + bytes(99) + archive()[9099:]}, "no usable speech model"),
    ],
    ids=["cut", "page", "incomplete", "damaged", "corrupt"],
)
def test_a_bad_download_leaves_nothing(server, fault, cause):
    vars(server).update(fault)
    with pytest.raises(UserError, match=cause):
        fetch_speech_model("en", server.url)
    assert cached() == []


def test_a_missing_model_is_reported(server):
    with pytest.raises(UserError, match=r"vosk-model-small-de-0\.15\.zip: Not Found"):
        fetch_speech_model("de", server.url)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_download_leaves_nothing(server, ending):
    server.cut = 5000
    server.may_close.clear()
    command = ["-m", "pactref_ros", "fetch", "speech", "--lang", "en", "--url", server.url]
    with subprocess.Popen([sys.executable, *command]) as process:
        assert server.sent.wait(60)
        process.send_signal(ending)
    assert (process.returncode, cached()) == (130, [])


@pytest.fixture
def repository(tmp_path):
    """Its URL, and the first of its two commits."""
    folder = tmp_path / "origin"
    folder.mkdir()

    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)

    git("init", "--quiet")
    for text in ("pinned", "later"):
        (folder / "README.md").write_text(text)
        git("add", "README.md")
        git("commit", "--quiet", "--no-gpg-sign", "-m", text)
    return folder.as_uri(), git("rev-parse", "--short=7", "HEAD~").strip()


def test_the_corpus_is_checked_out_at_its_commit(pactref, repository, tmp_path):
    url, commit = repository
    target = tmp_path / "my data" / "pentoref"
    done = pactref("fetch", "corpus", "--url", url, "--commit", commit, "-o", target)
    assert done.stdout == f"{target}\n"
    assert (target / "README.md").read_text() == "pinned"
    assert fetch_corpus(target, (tmp_path / "gone").as_uri(), commit) == target
    assert list(target.parent.iterdir()) == [target]


def test_a_failed_clone_leaves_nothing(repository, tmp_path):
    target = tmp_path / "data" / "pentoref"
    with pytest.raises(UserError, match="the commit a569f0e"):
        fetch_corpus(target, repository[0])
    with pytest.raises(UserError, match="could not clone"):
        fetch_corpus(target, (tmp_path / "gone").as_uri())
    assert list(target.parent.iterdir()) == []


def test_a_folder_in_use_is_left_alone(repository, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("keep")
    with pytest.raises(UserError, match="holds something else"):
        fetch_corpus(tmp_path / "mine", *repository)
    assert (tmp_path / "mine" / "notes.txt").read_text() == "keep"
