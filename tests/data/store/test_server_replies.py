"""What a web server or S3 answers in place of the bytes, from a mock on the loopback interface."""

import os
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
import s3fs

from arnet.core.errors import ArnetError
from arnet.data.store.remote import Url
from tests.support.faults import Files, serving

CONTENT = bytes(range(100))


class Store(Files):
    """Gives `server.refusals` first: each a status, S3's code and a Retry-After. Then it serves the file."""

    def do_GET(self):
        self.server.requests.append(self.headers.get("Authorization"))
        first, last = self.headers.get("Range", "bytes=0-").removeprefix("bytes=").split("-")
        part = CONTENT[int(first) : int(last) + 1 if last else None]
        headers = {"Content-Range": f"bytes {first}-{int(first) + len(part) - 1}/{len(CONTENT)}"}
        status, body = 206, part
        if self.server.refusals or not part:
            status, code, wait = self.server.refusals.pop(0) if self.server.refusals else (416, "InvalidRange", None)
            body = f"<Error><Code>{code}</Code><Message>No.</Message></Error>".encode()
            headers = {"Retry-After": wait} if wait else {}
        self.send_response(200 if self.command == "HEAD" and status == 206 else status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


@pytest.fixture
def store(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name in ("AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with serving(Store, refusals=[], waits=[]) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        monkeypatch.setattr("arnet.data.store.remote.time", SimpleNamespace(sleep=server.waits.append))
        s3fs.S3FileSystem.clear_instance_cache()
        yield server
        s3fs.S3FileSystem.clear_instance_cache()


def url_of(store, scheme):
    return Url("s3://KEY:SECRET@bucket/a.tar" if scheme == "s3" else f"{store.url}/a.tar")


def test_a_public_bucket_needs_no_credentials(store):
    assert Url("s3://bucket/a.tar").read_bytes() == CONTENT
    assert Url("s3://bucket/a.tar").read(10, 5)[0] == CONTENT[10:15]
    assert set(store.requests) == {None}
    store.refusals += [(403, "AccessDenied", None)]
    with pytest.raises(ArnetError, match=r"denied \(HTTP 403, and no AWS credentials were found\)"):
        Url("s3://bucket/a.tar").read(10, 5)


@pytest.mark.parametrize("offset", [0, 10], ids=["after a HEAD", "by a GET"])
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("ExpiredToken", "token has expired"),
        ("InvalidToken", "token has expired or is not valid"),
        ("InvalidArgument", "cannot be read: HTTP 400, InvalidArgument"),
    ],
)
def test_a_refusal_is_not_taken_for_the_files_end(store, offset, code, cause):
    store.refusals += [(400, code, None)] * 99
    with pytest.raises(ArnetError, match=cause):
        url_of(store, "s3").read(offset, 5)
    assert not store.waits


def test_a_range_beyond_the_end_is_empty(store):
    assert url_of(store, "s3").read(200, 5)[0] == b""


@pytest.mark.parametrize("scheme", ["http", "s3"])
def test_it_waits_as_the_server_asks(store, scheme):
    in_five_minutes = formatdate(time.time() + 300, usegmt=True)
    store.refusals += [(503, "SlowDown", "40"), (429, "TooManyRequests", in_five_minutes), (503, "SlowDown", "soon")]
    assert url_of(store, scheme).read(10, 5)[0] == CONTENT[10:15]
    assert store.waits == [40, pytest.approx(270, abs=30), 2]
    store.refusals += [(503, "SlowDown", "7200")]
    with pytest.raises(ArnetError, match="asks for a wait of 7200 seconds"):
        url_of(store, scheme).read(10, 5)


def test_a_presigned_url_is_told_to_open_one_object(store):
    store.refusals += [(403, "SignatureDoesNotMatch", None)]
    with pytest.raises(ArnetError, match="A presigned URL opens one object") as refusal:
        (Url(f"{store.url}/data?X-Amz-Signature=opensesame") / "dataset.json").read_bytes()
    assert "opensesame" not in str(refusal.value)
