"""Streams of video, served on the loopback interface."""

import re
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler

from tests.support.faults import serving
from tests.support.footage import Pipe, frames_of, record
from tests.support.helpers import free_port

SHORT = (("red", 4), ("green", 4))
PATIENCE = 120


class Feed(BaseHTTPRequestHandler):
    """Answers, with no length, with whatever `server.send` writes."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.server.send(self.wfile.write)

    def log_message(self, *arguments):
        pass


def feeding(content, then_stall=False):
    def send(write):
        write(content)
        if then_stall:
            threading.Event().wait(PATIENCE)

    return serving(Feed, send=send, block_on_close=False)


def in_real_time(scenes, fps=25):
    start = time.monotonic()
    for number, picture in enumerate(frames_of(*scenes, fps=fps)):
        time.sleep(max(0, start + number / fps - time.monotonic()))
        yield picture


class Camera(StreamRequestHandler):
    """Enough of RTSP to play one H.264 track over the control connection."""

    def handle(self):
        track = "v=0\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n"
        while request := "".join(iter(lambda: self.rfile.readline().decode().strip("\r\n") + " ", " ")):
            body = track * request.startswith("DESCRIBE")
            headers = f"CSeq: {re.search(r'CSeq: ([0-9]+)', request)[1]}\r\nSession: 1\r\nContent-Length: {len(body)}"
            transport = "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n" * request.startswith("SETUP")
            self.wfile.write(f"RTSP/1.0 200 OK\r\n{transport}{headers}\r\n\r\n{body}".encode())
            if request.startswith("PLAY"):
                record(Pipe(self.interleave), in_real_time(SHORT), 25, "rtp", {"rtpflags": "skip_rtcp"})
                return

    def interleave(self, packet):
        self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)


class Raw(StreamRequestHandler):
    def handle(self):
        record(Pipe(self.wfile.write), in_real_time(SHORT), 25, "mpegts")


# In a process of its own, because PyAV holds the GIL while it waits for a client.
SENDER = """
import av, sys, time
print(flush=True)
is_rtmp = sys.argv[1].startswith("rtmp")
time.sleep(0 if is_rtmp else 3)
form, options = ("flv", {"listen": "1"}) if is_rtmp else ("mpegts", {"pkt_size": "1316"})
with av.open("sent.flv") as source, av.open(sys.argv[1], "w", form, options | {"flush_packets": "1"}) as sent:
    stream = sent.add_stream_from_template(source.streams.video[0])
    for packet in source.demux():
        if packet.size:
            packet.stream = stream
            sent.mux(packet)
            time.sleep(0.04)
"""


@contextmanager
def source_over(protocol):
    if protocol in ("rtsp", "tcp"):
        with serving(Camera if protocol == "rtsp" else Raw) as server:
            yield server.url.replace("http", protocol)
    elif protocol == "mjpeg":  # which has no times, and here comes at another rate than FFmpeg assumes
        pictures = in_real_time(SHORT, 10)
        with serving(Feed, send=lambda write: record(Pipe(write), pictures, 10, "mpjpeg", codec="mjpeg")) as server:
            yield server.url
    else:
        address = f"{protocol}://127.0.0.1:{free_port()}"
        url = f"{address}/live/a" if protocol == "rtmp" else f"{address}?localaddr=127.0.0.1"
        record("sent.flv", frames_of(*SHORT, fps=25), 25)
        with subprocess.Popen([sys.executable, "-c", SENDER, url], stdout=subprocess.PIPE) as sender:
            try:
                sender.stdout.readline()
                time.sleep(0.5)
                yield url
            finally:
                sender.kill()
