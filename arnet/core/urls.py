"""Keeping the credentials in a URL out of everything that arnet prints or saves."""

import hashlib
import re

URL_START = re.compile(r"[A-Za-z][\w+.:-]*://")
_USER = re.compile(
    r"""
    (?:(?<=s3://)|(?<=s3a://)) [^\s/:@]* : [^\s@]* @  # S3 has no ports, and its secrets hold slashes
    | (?<=://) (?:[^\s/:?]* : [^\s/]* | [^\s/?]*) @   # up to the last @ before the path
    | (?<=://) [^\s/:@]* : (?!\d+/) [^\s@?]* @        # a password with a slash, which is no port
    """,
    re.VERBOSE,
)
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*")
_STREAM = re.compile(r"\b(?:rtmp\w*|rtsps?|s?rtp|srt|rist|udp)://[^\s'\"]*[^\s'\".,:;)]", re.IGNORECASE)
_HOST = re.compile(r"(?:[\w.-]+|\[[\w:.%]+\])(?::\d+)?(?=[/?#]|$)")
_DIGEST = re.compile(r"#[0-9a-f]{8}")
_PASSWORD_SETTING = re.compile(r"(?:pass|pwd)\w*=[^&]*?(?=&|_channel=|$)", re.IGNORECASE)
"""Many cameras take their password as in ``rtsp://host/user=me&password=secret&channel=1``."""


def stream_name(url: str) -> str:
    """A stream's scheme and host, and a digest in place of the rest, since any part of that may be its key.

    Passwords stay out of the digest too: a weak one could be found from it by trying.
    """
    unbroken = re.sub(r"\s", lambda found: f"%{ord(found[0]):02X}", url)
    scheme, _, address = user_and_rest(unbroken)[1].partition("://")
    found = _HOST.match(address)
    host = found[0] if found else ""
    rest = address.removeprefix(host)
    if rest in ("", "/") or _DIGEST.fullmatch(rest):
        return f"{scheme}://{address}"
    digest = hashlib.sha256(_PASSWORD_SETTING.sub("", rest).encode(errors="backslashreplace")).hexdigest()
    return f"{scheme}://{host}#{digest[:8]}"


def redacted(text: str) -> str:
    """`text` without the user, password and query of any URL in it, nor the path of one that can only be a stream."""
    text = _STREAM.sub(lambda found: stream_name(found[0]), text)
    return _QUERY.sub(r"\1", _USER.sub("", text))


def user_and_rest(url: str) -> tuple[str, str]:
    """A URL's ``user:password``, which may be empty, and the URL without it."""
    found = _USER.search(url)
    return found[0].removesuffix("@") if found else "", _USER.sub("", url, count=1)
