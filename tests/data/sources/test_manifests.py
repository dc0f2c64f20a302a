import json
from datetime import time, timedelta

import openpyxl
import pytest

import arnet.data.video.playback
from tests.support.helpers import (
    counted,
    counting,
    labels_of,
    noise_video,
    ok,
    plain_decode,
    read_csv,
    read_json,
    refused,
    run,
    samples,
    write,
)

CLEAN = {"a b.mp4": ("train", "jump", "run"), "sub/c.mp4": ("train", "run"), "d.mp4": ("test", "jump")}


@pytest.mark.parametrize(
    "text",
    [
        "path,label,split\na b.mp4,jump;run,train\nsub/c.mp4,run,train\nd.mp4,jump,test\n",
        '\ufeffMy videos\r\n\r\nSplit;Video Path;Labels\r\nTRAIN;a b.mp4;"run; jump"\r\n;;\r\nTrain;sub\\c.mp4;run\r\n'
        "testing;./d.mp4;jump\r\n",
        "file\tclass\tset\na b.mp4\trun|jump\ttrain\nsub/c.mp4\t run \ttrain\nd.mp4\tjump\ttest",
        'video, labels, split\na b.mp4, "jump, run", train\nsub/c.mp4, run, train\nd.mp4, jump, test\n',
        ",path,label,split\n0,a b.mp4,\"['jump', 'run']\",train\n1,sub/c.mp4,['run'],train\n2,d.mp4,['jump'],test\n",
        "Recording file,Activity,Phase\nA B.MP4,jump;run,train\n# a remark\nSub/c,run,train\nd,jump,test\n",
        "a b.mp4,jump;run,train\rsub/c.mp4,run,train\rd.mp4,jump,test\r",
        '{"path": "a b.mp4", "labels": ["run", "jump"], "split": "train", "more": {"x": 1}}\n\n'
        '{"split": "train", "Path": "sub/c.mp4", "labels": ["run"]}\r\n'
        '{"path": "d.mp4", "labels": "jump", "split": "test"}',
        json.dumps([{"video": name, "set": split, "label": rest} for name, (split, *rest) in CLEAN.items()], indent=1),
        "path,label,split\na b.mp4,jump,train\nsub/c.mp4,run,train\nd.mp4,jump,test\na b.mp4,run,train\n",
    ],
)
def test_a_manifest_reads_alike_however_it_was_saved(tmp_path, text):
    for seed, name in enumerate(CLEAN):
        noise_video(tmp_path / "videos" / name, seed)
    (tmp_path / "videos" / "labels.csv").write_text(text, newline="")
    ok(run("pack", "videos/labels.csv", "data"))
    assert labels_of(tmp_path / "data") == CLEAN
    assert read_json(tmp_path / "data" / "dataset.json")["multi_label"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,kind\na,run\n", "header row"),
        ("path,label\na.mp4,1\nb.mp4,#N/A\n", "line 3 has '#N/A' where a label should be"),
        ("path,label\n", "lists no videos"),
        ("path,label\na.mp4,run\nb.mp4,\n", "line 3: b.mp4 has no label"),
        ("path,label\na.mp4,run,jump\n", "line 2 has more cells"),
        ("path,label\na.mp4,run\nb.mp4,Run\n", "differ only in case"),
        ('path,label\na.mp4,run\nb.mp4,"run,jump"\n', "--label_separator ,"),
        ("path,label\na.mp4,1\nb.mp4,2\nc.mp4,1 2\n", "--label_separator ' '"),
        ("path,label,split\na.mp4,run,train\na.mp4,run,test\n", "both the train and the test"),
        ("path,label,split\na.mp4,run,holdout\n", "'holdout'"),
        ("path,kind,note\na.mp4,run,x\n", "--label_column with one of 'kind', 'note'"),
        ("video,file,label\na.mp4,b.mp4,run\n", "--path_column"),
        ("a.mp4,run,0,5\nb.mp4,jump,0,5\n", "--label_column with one of '2', '3', '4'"),
        ("path,label,start\na.mp4,run,0\n", "--end_column"),
        ("path,label,t0,t1\na.mp4,run,0,1\n", "--start_column"),
        ("path,label,start,end\na.mp4,run,2,1\n", "line 2: its span ends at 1"),
        ("path,label,start,end\na.mp4,run,-2,1\n", "line 2 has '-2' where a time should be"),
        ('path,label,start,end\na.mp4,run,0,"1,500"\n', "decimal or a thousands separator"),
        ("path,label,start,end_frame\na.mp4,run,0,9\n", "one unit"),
        ("a.mp4 0.5 2.5 run\n", "line 1 may hold more than a path and a label"),
        ('{"path": "a.mp4", "label": "run"}\n{"path": "b.mp4"\n', "not valid JSON"),
        ('{"path": "a.mp4", "label": {"id": 1}}\n', "where a label should be"),
        ("path,label,start,end\na.mp4,run,,1\n", "line 2 gives only one end"),
        ("path,label\na.mp4,run\nb.mp4,run.\n", "differ only in a full stop"),
        ("path,label,timestamp\na.mp4,run,1\na.mp4,jump,5\n", "'timestamp', which may hold times"),
        ("path,label,time\na.mp4,run,0:01-0:02\n", "'time', which may hold times"),
        ("path,label,group\na.mp4,run,patient\nb.mp4,run,control\n", "--group_column none"),
        ('path,label\na.mp4,"[1, 0, 0]"\n', "a zero or a one for every class"),
        ('path,label\na.mp4,"[1, 0]"\nb.mp4,"[0, 1]"\n', "both 0 and 1"),
        ("a.mp4 120 0\nb.mp4 300 1\nc.mp4 90 1\n", "--label_column 3"),
        ("", "lists no videos"),
        ('path,label\na.mp4,"run\nb.mp4,jump\n', "not a valid CSV"),
    ],
)
def test_an_ambiguous_manifest_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    refused(run("pack", ".", "data", "--annotations", "labels.csv"), "labels.csv", cause)


def test_numbers_that_a_spreadsheet_reformatted_stay_the_same_classes(tmp_path):
    for seed, name in enumerate("abcde"):
        noise_video(tmp_path / f"{name}.mp4", seed)
    (tmp_path / "labels.csv").write_text(
        "path,label\na.mp4,1\nb.mp4,1.0\nc.mp4,1.2E+01\nd.mp4,12\ne.mp4,007\nTotal,33\n"
    )
    ok(run("pack", "labels.csv", "data"))
    assert read_json(tmp_path / "data" / "dataset.json")["classes"] == ["007", "1", "12"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive_each_encoding_that_excel_saves(tmp_path, encoding):
    noise_video(tmp_path / "vidéo.mp4")
    (tmp_path / "labels.csv").write_text("path,label,split\nvidéo.mp4,café – Größe,train\n", encoding)  # noqa: RUF001
    ok(run("pack", "labels.csv", "data"))
    assert labels_of(tmp_path / "data") == {"vidéo.mp4": ("train", "café – Größe")}  # noqa: RUF001


def test_flags_name_the_columns_by_heading_or_number(tmp_path):
    write(tmp_path / "a.mp4", counting(range(50)))
    (tmp_path / "labels.csv").write_text("who,what,t0,t1,clip,label\nann,run,0.4,0.6,a.mp4,unused\n")
    flags = ("--label_column", "What", "--start_column", 3, "--end_column", "t1", "--into", "train")
    ok(run("pack", "labels.csv", "data", *flags))
    assert labels_of(tmp_path / "data") == {"a.mp4#t=0.4,0.6": ("train", "run")}
    refused(run("pack", "labels.csv", "other", "--label_column", "kind"), "no single column 'kind'", "who, what")


def frames_of(data, split="train"):
    return {sample.labels[0]: counted(plain_decode(sample.video)) for sample in samples(data, split)}


@pytest.mark.parametrize("container", ["mp4", "avi", "mkv", "ts"])
def test_each_row_holds_only_its_span_and_the_recording_is_decoded_once(tmp_path, monkeypatch, container):
    write(tmp_path / f"long.{container}", counting(range(300)), rate=30)
    spans = {"late": (8.0, 9.5), "first": (0, 1), "overlapping": (0.5, 2.1), "next": (1, 1.1), "overshoots": (9, 10.3)}
    rows = [f"long.{container},{start},{end},{label},train" for label, (start, end) in spans.items()]
    (tmp_path / "labels.csv").write_text("\n".join(["path,start,end,label,split", *rows]))
    opened, open_video = [], arnet.data.video.playback.open_video
    monkeypatch.setattr("arnet.data.video.playback.open_video", lambda file: opened.append(file) or open_video(file))
    ok(run("pack", "labels.csv", "data"))
    assert frames_of(tmp_path / "data") == {
        label: list(range(round(30 * start), min(300, round(30 * end)))) for label, (start, end) in spans.items()
    }
    assert len(opened) == 1


@pytest.mark.parametrize(
    "text",
    [
        "path,label,start,end\na.mp4,run,61.2,61.6",
        "path;label;Start (s);End (s)\na.mp4;run;61,2;61,6",
        "path,label,start_time,stop_time\na.mp4,run,1:01.2,00:01:01.600",
        "path,label,start_ms,end_ms\na.mp4,run,61200,61600",
        "path,label,onset,duration\na.mp4,run,61.2 s,0.4",
        "path,label,first_frame,last_frame\na.mp4,run,612,616",
        "path,label,start_frame,end_frame\na.mp4,run,612,616",
        "path,label,start_frame,stop_frame,start_timestamp,stop_timestamp\na.mp4,run,1,2,61.2,61.6",
        '{"path": "a.mp4", "label": "run", "segment": [61.2, 61.6]}',
    ],
)
def test_a_span_reads_alike_in_any_notation(tmp_path, text):
    write(tmp_path / "a.mp4", counting(range(630)), rate=10)
    (tmp_path / "labels.csv").write_text(text)
    ok(run("pack", "labels.csv", "data", "--into", "train", "--keep_original", "true"))
    assert frames_of(tmp_path / "data") == {"run": [612, 613, 614, 615]}


def test_spans_past_the_end_are_skipped_with_the_cause(tmp_path):
    write(tmp_path / "a.mp4", counting(range(50)))
    (tmp_path / "labels.csv").write_text(
        "path,label,start,end\na.mp4,x,1.8,End\na.mp4,x,3,4\na.mp4,x,0,50\na.mp4,y,0.41,0.42\n"
    )
    ok(run("pack", "labels.csv", "data", "--into", "train", "--max_skipped", 1))
    assert frames_of(tmp_path / "data") == {"x": [45, 46, 47, 48, 49], "y": [10]}  # the frame on the screen
    too_late = "its span lies wholly or mostly past the video's end, which comes after 2.00 seconds"
    assert {row["path"]: row["reason"] for row in read_csv(tmp_path / "data" / "skipped.csv")} == {
        "a.mp4#t=3,4": too_late,
        "a.mp4#t=0,50": too_late,
    }


def test_a_made_split_keeps_each_recording_and_each_group_on_one_side(tmp_path):
    rows = ["path,label,start,end,person"]
    for number in range(20):
        noise_video(tmp_path / f"{number}.mp4", number, frames=18)
        rows += [f"{number}.mp4,{(number + part) % 7},{part / 5},{(part + 1) / 5},p{number // 2}" for part in range(3)]
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    for out, flags, size in [("by recording", (), 1), ("by person", ("--group_column", "person"), 2)]:
        assert "48 train, 6 val, 6 test" in ok(run("pack", "labels.csv", out, *flags)).out
        sides = {(int(name.split(".")[0]) // size, split) for name, (split, _) in labels_of(tmp_path / out).items()}
        assert len(sides) == 20 // size


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_a_workbook_is_read_as_its_user_sees_it(tmp_path):
    write(tmp_path / "a.mp4", counting(range(630)), rate=10)
    rows = [
        ["My study"],
        [],
        [None, "Video", "Label", "Start", "End"],
        [None, "a.mp4", 7, 0.5, 0.7, None, "check this one"],
        [None, "a.mp4", None, time(0, 0, 1, 500_000), timedelta(seconds=1.7)],
        [None, "a.mp4", 8.0, time(1, 1), time(1, 2)],  # what Excel makes of a typed 1:01 and 1:02
    ]
    book = workbook("labels.xlsx", Notes=[["Made for the study"]], Clips=rows)
    book["Clips"].merge_cells("C4:C5")
    book["Clips"]["D6"].number_format = book["Clips"]["E6"].number_format = "h:mm"
    book.save("labels.xlsx")
    ok(run("pack", "labels.xlsx", "data", "--into", "train"))
    assert labels_of(tmp_path / "data") == {
        "a.mp4#t=0.5,0.7": ("train", "7"),
        "a.mp4#t=1.5,1.7": ("train", "7"),
        "a.mp4#t=61,62": ("train", "8"),
    }


def test_sheets_are_splits_or_must_be_chosen(tmp_path):
    first, second = ([["path", "label"], [noise_video(tmp_path / f"{n}.mp4", n).name, "run"]] for n in (1, 2))
    workbook("splits.xlsx", Train=first, Test=second)
    ok(run("pack", "splits.xlsx", "data"))
    assert labels_of(tmp_path / "data") == {"1.mp4": ("train", "run"), "2.mp4": ("test", "run")}
    workbook("two.xlsx", Old=first, New=second)
    refused(run("pack", "two.xlsx", "other"), "Old, New", "--sheet")
    ok(run("pack", "two.xlsx", "other", "--sheet", "New", "--into", "val"))
    assert labels_of(tmp_path / "other") == {"2.mp4": ("val", "run")}
    (tmp_path / "two.xlsx").write_bytes((tmp_path / "two.xlsx").read_bytes()[:999])
    refused(run("pack", "two.xlsx", "cut"), "two.xlsx is not a valid xlsx file")


def test_a_manifest_past_a_limit_is_refused_unread(tmp_path):
    (tmp_path / "long.csv").write_bytes(b"a,b\n" * 20_000_005)
    refused(run("pack", "long.csv", "data"), "long.csv", "limit is 20,000,000")
    with (tmp_path / "long.csv").open("wb") as file:
        file.truncate(5 * 2**30)
    refused(run("pack", "long.csv", "data"), "long.csv", "limit is 4 GiB")


def test_columns_that_only_look_like_splits_times_or_labels_are_passed_over(tmp_path):
    rows = [
        f"{noise_video(tmp_path / f'{n}.mp4', n).name},{'ab'[n % 2]},valid,{'test' * (n == 3)},x,{n},2026-01-01"
        for n in range(20)
    ]
    (tmp_path / "labels.csv").write_text("\n".join(["path,class,status,notes,activity,frames,start_date", *rows]))
    assert "16 train, 2 val, 2 test videos of 2 classes" in ok(run("pack", "labels.csv", "data")).out


def test_a_recording_that_holds_most_of_the_data_is_trained_on(tmp_path):
    rows = ["path,label,start,end"]
    for number, spans in enumerate([40, 4, 4, 4]):
        noise_video(tmp_path / f"{number}.mp4", number, frames=3 * spans)
        rows += [f"{number}.mp4,{'ab'[n % 2]},{n / 10},{(n + 1) / 10}" for n in range(spans)]
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    for seed in range(3):
        ok(run("pack", "labels.csv", f"seed {seed}", "--seed", seed))
        assert labels_of(tmp_path / f"seed {seed}")["0.mp4#t=0,0.1"][0] == "train"
