"""``arnet predict --timeline``."""

import math
import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.config.lightning_cli import running
from arnet.core.errors import ArnetError, option
from arnet.core.messages import printable, say
from arnet.data.sources.lossless.windows import ArrayWindow, ArrayWindowReader
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.sliding import Window
from arnet.data.video.streams import is_stream
from arnet.data.video.window_reader import WindowReader
from arnet.inference.people import top_classes
from arnet.inference.segments import Segment, Segmenter
from arnet.inference.source_reader import SourceReader
from arnet.inference.timeline_files import FORMS, TimelineFile, check_replaceable, check_same_source, is_written
from arnet.inference.timeline_printing import LinesPrinter, ListPrinter, Printer
from arnet.inference.video_paths import Failures, is_dataset, result_stems, shown_name, source_id
from arnet.inference.window_scorer import WindowScorer

_MOST_SECONDS = 10**6
_Reader = WindowReader | ArrayWindowReader


class _Stop(Event):
    """Set by Ctrl-C or SIGTERM, so that the work ends between two windows. A second signal acts as usual."""

    status = 0

    @contextmanager
    def listening(self) -> Iterator[None]:
        usual = {number: signal.getsignal(number) or signal.SIG_DFL for number in (signal.SIGINT, signal.SIGTERM)}

        def handle(number: int, _: object) -> None:
            self.status = 128 + number
            self.set()
            signal.signal(number, usual[signal.Signals(number)])

        with ExitStack() as restoring:
            for number, handler in usual.items():
                with suppress(ValueError):  # only the main thread has signals
                    signal.signal(number, handle)
                    restoring.callback(signal.signal, number, handler)
            yield


class Timelines:
    """Slides a checkpoint over each source, and prints and writes its segments as they end."""

    def __init__(self, cli: CheckpointCLI) -> None:
        self._config, self._labels = config, labels = cli.config, cli.model.labels
        for flag in ("window", "step", "timeout"):
            if config[flag] is not None and not 0 < config[flag] <= _MOST_SECONDS:
                raise ArnetError(
                    f"{option(flag)} must be above 0 and at most {_MOST_SECONDS:,} seconds, not {config[flag]}."
                )
        self._threshold = 0.5 * labels.independent if config.threshold is None else config.threshold
        if not (0 <= self._threshold <= 1 and 0 <= config.min_duration < math.inf):
            raise ArnetError(f"{option('threshold')} must be from 0 to 1, and {option('min_duration', 0)} or more.")
        self._score, self._stop = WindowScorer(cli), _Stop()
        self._sliding, self._why = self._score.sliding(config.window, config.step)
        self._sources = SourceReader(cli.origin, config.frame_rate)
        self._said, self._ended_live = "", False
        has_streams = any(map(is_stream, config.videos))
        self._printer = Printer() if not config.json else LinesPrinter() if has_streams else ListPrinter()

    def run(self, names: Sequence[str], failures: Failures) -> None:
        """Go through the sources. One that fails keeps what was found in it, and does not stop the others."""
        self._check_out(names, stems := result_stems(names))
        with running(), self._stop.listening(), ExitStack() as closing:
            closing.callback(self._printer.close)
            for name, stem in zip(names, stems, strict=True):
                try:
                    if not self._stop.is_set():
                        self._follow(name, stem)
                except UnusableVideoError as error:
                    failures.add(name, error)
        failures.raise_any()
        # A signal is how a live run ends.
        if self._stop.is_set() and not self._ended_live:
            say("arnet: interrupted. What was found is kept.")
            raise SystemExit(self._stop.status)

    def _check_out(self, names: Sequence[str], stems: Sequence[Path]) -> None:
        if not self._config.out:
            return
        if (out := Path(self._config.out)).suffix.lower() in FORMS and len(names) > 1:
            raise ArnetError(f"{option('out', out)} is one file, but there are {len(names)} videos: give a folder.")
        if out.suffix.lower() not in FORMS and out.exists() and not out.is_dir():
            raise ArnetError(f"{option('out', out)} must be a folder, or end in .json, .csv or .vtt.")
        for name, stem in zip(names, stems, strict=True):
            if not is_stream(name):
                self._check_paths(name, self._paths(stem))

    @staticmethod
    def _check_paths(name: str, paths: Sequence[Path], live: bool = False) -> None:
        for path in paths:
            check_replaceable(path, live)
        if len(paths) > 1:  # names that arnet chose
            check_same_source(paths, source_id(name))

    def _paths(self, stem: Path | str) -> list[Path]:
        if not self._config.out:
            return []
        out = Path(self._config.out)
        return [out] if out.suffix.lower() in FORMS else [out / f"{stem}{suffix}" for suffix in FORMS]

    def _follow(self, name: str, stem: Path) -> None:
        if is_dataset(name):
            raise UnusableVideoError("a packed dataset, and a timeline needs the videos themselves")
        video, self._ended_live = shown_name(name), False
        with self._sources.windows(name, self._sliding, self._stop, self._config.live, self._config.timeout) as reader:
            windows: Iterator[Window | ArrayWindow] = iter(reader)
            if (first := next(windows, None)) is None:
                return
            paths = self._paths(f"{stem}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}" if reader.live else stem)
            self._check_paths(name, paths, reader.live)
            if len(paths) == 1 and is_written(paths[0]):
                say(f"This replaces the earlier timeline {paths[0]}.")
            self._announce(video, reader)
            self._segment(name, reader, chain([first], windows), paths)

    def _announce(self, video: str, reader: _Reader) -> None:
        lengths = f"Windows of {reader.window:.3g} s ({self._why}) start every {reader.step:.3g} s."
        if lengths != self._said:
            say(f"{lengths} {option('window')} and {option('step')} change that.")
        if reader.live and self._config.live is None:
            say(f"{printable(video)} states no end, so frames may be dropped unless it runs ahead of the clock.")
        self._said = lengths

    def _segment(
        self, name: str, reader: _Reader, windows: Iterable[Window | ArrayWindow], paths: Sequence[Path]
    ) -> None:
        video = shown_name(name)
        summary: dict[str, Any] = {"source_id": source_id(name)}
        summary |= {"window": round(reader.window, 3), "step": round(reader.step, 3)}
        summary |= {"threshold": self._threshold, "min_duration": self._config.min_duration, "live": reader.live}
        summary |= {"seconds": 0.0, "windows": 0, "complete": False, "error": None}
        summary |= {"dropped_frames": 0, "max_delay": 0.0} if reader.live else {}
        segmenter = Segmenter(self._labels, self._threshold, self._config.min_duration, reader.step)
        files = [TimelineFile(path, video, summary) for path in paths]

        def give(segments: list[Segment]) -> None:
            for file in files:  # first, because printing fails once a pipe's reader has gone
                for segment in segments:
                    file.add(segment, summary)
            for segment in segments:
                self._printer.segment(video, segment)

        self._printer.begin(video)
        try:
            for window in windows:
                probabilities = self._score(video, window)
                summary |= {"seconds": round(window.end, 3), "windows": summary["windows"] + 1}
                if reader.live and isinstance(reader, WindowReader) and isinstance(window, Window):
                    event = self._live_event(
                        reader, window, top_classes(probabilities, self._labels, self._config.top_k)
                    )
                    summary["dropped_frames"] = reader.dropped_frames
                    summary["max_delay"] = max(summary["max_delay"], event["delay"])
                    self._printer.live_window(video, event)
                give(segmenter.add(window.start, window.end, probabilities.numpy()))
            summary["complete"] = not self._stop.is_set()
            if isinstance(reader, WindowReader) and reader.was_recording and not reader.dropped_frames:
                summary["live"] = False
        except UnusableVideoError as error:
            summary["error"] = str(error)
            raise UnusableVideoError(f"{error}. What was found up to {summary['seconds']:.1f} s is kept") from error
        finally:
            with ExitStack() as finishing:
                finishing.callback(self._printer.end, video, summary)
                for file in files:
                    finishing.callback(file.finish, summary)
                give(segmenter.finish())
            self._ended_live = reader.live
            if summary["live"]:
                say("Dropped {dropped_frames} frames. The longest delay was {max_delay:.2f} s.".format_map(summary))

    def _live_event(self, reader: WindowReader, window: Window, best: list[dict[str, Any]]) -> dict[str, Any]:
        return {
            "start": round(window.start, 3),
            "end": round(window.end, 3),
            "predictions": [each for each in best if each["score"] >= self._threshold],
            "delay": round(time.monotonic() - window.arrived, 3),
            "dropped_frames": reader.dropped_frames,
        }
