import fcntl
import hashlib
import io
import random
import re
import resource
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import yaml

from robot.errors import UserError
from robot.store import downloads
from robot.store.downloads import VOSK_MODEL, download, fetch_vosk, is_whole, pins, unpack

CONTENT = random.Random(0).randbytes(600_000)
NAME = "tiny/weights.bin"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        if self.path == "/pinned":  # As a hub sends its clients on to a file server.
            self.send_response(302)
            self.send_header("Location", "/stored")
            self.end_headers()
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if site.resumes else 0
        site.starts.append(start)
        self.send_response(site.status or (206 if start else 200))
        self.send_header("Content-Length", str(len(site.content) - start))
        self.end_headers()
        self.wfile.write(site.content[start : site.cut])
        site.may_hang_up.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path_factory, monkeypatch):
    """A server on the loopback, and a list of pins that names nothing else."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(downloads, "PINS", tmp_path_factory.mktemp("pins") / "downloads.yaml")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:

        def publish(name, content):
            site.content = content
            url = f"http://127.0.0.1:{site.server_port}/pinned"
            pin = {"url": url, "size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
            downloads.PINS.write_text(yaml.safe_dump({name: pin}))

        vars(site).update(publish=publish, starts=[], status=None, cut=None, resumes=True)
        site.may_hang_up = threading.Event()
        site.may_hang_up.set()
        publish(NAME, CONTENT)
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield site
        site.may_hang_up.set()
        site.shutdown()


def refused(folder, expected):
    with pytest.raises(UserError, match=expected) as error:
        download(NAME, folder)
    assert "\n" not in str(error.value) and not (folder / NAME).exists()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_the_shipped_list_is_pinned():
    assert f"{VOSK_MODEL}.zip" in pins()
    for pin in pins().values():
        assert re.fullmatch(r"https://.*(/[0-9a-f]{40}/.+|-0\.22\.zip)", pin.url)
        assert re.fullmatch(r"[0-9a-f]{64}", pin.sha256) and pin.size > 0


def test_a_file_is_fetched_once_with_progress_on_stderr(site, tmp_path, capsys):
    for _ in range(2):
        assert download(NAME, tmp_path).read_bytes() == CONTENT
    out, err = capsys.readouterr()
    assert site.starts == [0] and out == "" and "100%" in err
    assert [path.name for path in (tmp_path / "tiny").iterdir()] == ["weights.bin"]


def test_a_damaged_copy_is_replaced(site, tmp_path):
    download(NAME, tmp_path).write_bytes(bytes(len(CONTENT)))
    assert download(NAME, tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_resumes_where_the_server_allows(site, tmp_path, resumes):
    site.cut, site.resumes = 250_000, resumes
    refused(tmp_path, "broke off")
    site.cut = None
    assert download(NAME, tmp_path).read_bytes() == CONTENT
    assert site.starts == [0, 250_000 if resumes else 0]


def test_a_stalled_download_gives_up(site, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.3)
    site.cut = 1000
    site.may_hang_up.clear()
    refused(tmp_path, "broke off|Cannot reach")


def test_a_wrong_checksum_leaves_nothing_to_resume(site, tmp_path):
    site.content = CONTENT[::-1]
    refused(tmp_path, "wrong checksum")
    site.content = CONTENT
    assert download(NAME, tmp_path).read_bytes() == CONTENT


def test_a_refusal_prints_nothing_more(site, tmp_path, capsys):
    site.status, site.content = 403, b""
    refused(tmp_path, "refused tiny/weights.bin: HTTP 403")
    assert capsys.readouterr().err == ""


def test_no_network(site, tmp_path):
    site.shutdown()
    site.server_close()
    refused(tmp_path, "check the network")


def test_a_full_disk_is_found_before_starting(site, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    refused(tmp_path, "No room")
    assert site.starts == []


def test_a_write_that_fails_is_not_blamed_on_the_network(site, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        refused(tmp_path, "Cannot save .*: File too large")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert download(NAME, tmp_path).read_bytes() == CONTENT


def test_two_downloads_do_not_share_a_file(site, tmp_path):
    (tmp_path / "tiny").mkdir()
    with (tmp_path / f"{NAME}.part").open("ab") as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        refused(tmp_path, "already being downloaded")


def test_the_vosk_model_is_fetched_and_unpacked_once(site, tmp_path):
    site.publish(f"{VOSK_MODEL}.zip", zipped({f"{VOSK_MODEL}/am/final.mdl": b"weights"}))
    for _ in range(2):
        assert (fetch_vosk(tmp_path) / "am/final.mdl").read_bytes() == b"weights"
    assert site.starts == [0] and list(tmp_path.iterdir()) == [tmp_path / VOSK_MODEL]
    assert is_whole(tmp_path / VOSK_MODEL)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (zipped({"model/a": b"", "model/../../b": b""}), "outside"),
        (zipped({"other/a": b""}), "outside"),
        (zipped({"model/a": bytes(2000)}), "unpacks to more than"),
        (zipped({"model/a": b"weights"})[:-30], "damaged"),
    ],
    ids=["climbs out", "another folder", "too large", "truncated"],
)
def test_a_bad_archive_leaves_nothing(tmp_path, monkeypatch, content, expected):
    monkeypatch.setattr(downloads, "MAX_UNPACKED_BYTES", 1000)
    archive = tmp_path / "model.zip"
    archive.write_bytes(content)
    with pytest.raises(UserError, match=expected):
        unpack(archive, tmp_path / "model")
    assert list(tmp_path.iterdir()) == [archive]
