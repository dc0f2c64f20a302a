"""Every importer on a miniature of its official download, with made-up rows."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml

from arnet.data.sources.benchmarks import ALIASES, BENCHMARKS, read_benchmark, recognise
from tests.support.helpers import REPOSITORY

A, B, C = "aaaaaaaaaaa", "-bbbbbbbb_b", "v_ccccccccc"
KINETICS = "label,youtube_id,time_start,time_end,split\n"
EPIC = "{},participant_id,video_id,start_timestamp,stop_timestamp,verb_class,noun_class\n"


@dataclass
class Miniature:
    """Annotation files by path, and each expected sample's video, split and labels by name."""

    files: dict
    samples: dict
    classes: list
    multi_label: bool = False
    frames: dict = field(default_factory=dict)


def kinetics(train, val):
    return Miniature(
        {
            train: f'{KINETICS}"air guitar",{A},7,17,train\nyoyo,{B},0,10,train\n',
            val: f"{KINETICS}yoyo,{C},1,11,validate",
        },
        {
            f"{A}_000007_000017": (f"train/air_guitar/{A}_000007_000017.mp4", "train", "air guitar"),
            f"{B}_000000_000010": (f"train/yoyo/{B}_000000_000010.mkv", "train", "yoyo"),
            f"{C}_000001_000011": (f"val/{C}_000001_000011.mp4", "val", "yoyo"),
        },
        ["air guitar", "yoyo"],
    )


def twentybn(prefix):
    return Miniature(
        {
            f"{prefix}labels.csv": "Waving, then bowing\nNodding\n",
            f"{prefix}train.csv": "7;Nodding\n12;Waving, then bowing\n",
            f"{prefix}validation.csv": "3;Nodding\n",
            f"{prefix}test.csv": "4\n",
        },
        {
            "7": ("20bn/7/", "train", "Nodding"),
            "12": ("20bn/12/", "train", "Waving, then bowing"),
            "3": ("20bn/3/", "val", "Nodding"),
        },
        ["Waving, then bowing", "Nodding"],
    )


def activity(subset, *labels):
    return {"subset": subset, "annotations": [{"label": label, "segment": [0, 0.1]} for label in labels]}


def dive(name, label):
    return {"vid_name": name, "label": label, "start_frame": 0, "end_frame": 11}


MINIATURES = {
    "ucf101": Miniature(
        {
            "ucfTrainTestlist/classInd.txt": "1 Yoyo\r\n2 Unused\r\n3 HandstandHops\r\n",
            "ucfTrainTestlist/trainlist01.txt": "Yoyo/v_Yoyo_g08_c01.avi 1\r\n"
            "HandStandHops/v_HandStandHops_g08_c01.avi 3",
            "ucfTrainTestlist/testlist01.txt": "Yoyo/v_Yoyo_g01_c01.avi\r\n",
            "ucfTrainTestlist/testlist02.txt": "Yoyo/v_Yoyo_g08_c01.avi\r\n",
        },
        {
            "Yoyo/v_Yoyo_g08_c01.avi": ("Yoyo/v_Yoyo_g08_c01.avi", "train", "Yoyo"),
            "HandStandHops/v_HandStandHops_g08_c01.avi": ("v_HandstandHops_g08_c01.mp4", "train", "HandstandHops"),
            "Yoyo/v_Yoyo_g01_c01.avi": ("UCF-101/Yoyo/v_Yoyo_g01_c01.avi", "test", "Yoyo"),
        },
        ["Yoyo", "HandstandHops"],
    ),
    "ucf50": Miniature(
        {},
        {
            "Billiards/v_Billards_g02_c01.avi": ("Billiards/v_Billards_g02_c01.avi", "train", "Billiards"),
            "Yoyo/v_Yoyo_g02_c01.avi": ("Yoyo/v_Yoyo_g02_c01.avi", "train", "Yoyo"),
            "Yoyo/v_Yoyo_g01_c03.avi": ("Yoyo/v_Yoyo_g01_c03.avi", "test", "Yoyo"),
        },
        ["Billiards", "Yoyo"],
    ),
    "hmdb51": Miniature(
        {
            "testTrainMulti_7030_splits/sit_up_test_split1.txt": "A_&_B;_sit_up_0.avi 1 \nC_sit_up_1.avi 0 \n",
            "testTrainMulti_7030_splits/hop_test_split1.txt": "D_hop_0.avi 2 \nE_hop_0.avi 1 \n",
            "testTrainMulti_7030_splits/hop_test_split2.txt": "D_hop_0.avi 1 \nE_hop_0.avi 2 \n",
        },
        {
            "sit_up/A_&_B;_sit_up_0.avi": ("sit_up/A_&_B;_sit_up_0.avi", "train", "sit_up"),
            "hop/D_hop_0.avi": ("hop/D_hop_0.avi", "test", "hop"),
            "hop/E_hop_0.avi": ("hop/hop/E_hop_0.avi", "train", "hop"),
        },
        ["hop", "sit_up"],
    ),
    "kinetics400": kinetics("kinetics-400_train.csv", "kinetics-400_val.csv"),
    "kinetics600": kinetics("annotations/k600_train.csv", "annotations/k600_val.csv"),
    "kinetics700": kinetics("kinetics700_2020/train.csv", "kinetics700_2020/validate.csv"),
    "sports1m": Miniature(
        {
            "labels.txt": "yoyo\npétanque\ndarts\n",
            "original/train_partition.txt": f"https://www.youtube.com/watch?v={A} 0,2\n"
            f"https://www.youtube.com/watch?v={B} 1\n",
            "original/test_partition.txt": f"https://www.youtube.com/watch?v={C} 2\n",
        },
        {
            A: (f"{A}.mp4", "train", "yoyo", "darts"),
            B: (f"A fine throw [{B}].webm", "train", "pétanque"),
            C: (f"{C}.mp4", "test", "darts"),
        },
        ["yoyo", "pétanque", "darts"],
        multi_label=True,
    ),
    "ssv1": twentybn("something-something-v1-"),
    "ssv2": Miniature(
        {
            "labels/labels.json": {"Waving something": "1", "Juggling something, badly": "0"},
            "labels/train.json": [
                {"id": "7", "label": "waving a flag", "template": "Waving [something]"},
                {"id": "8", "label": "juggling eggs, badly", "template": "Juggling [something], badly"},
            ],
            "labels/test.json": [{"id": "9"}],
            "labels/test-answers.csv": "10;Waving something\n9;Juggling something, badly\n",
        },
        {
            "7": ("7.webm", "train", "Waving something"),
            "8": ("8.mp4", "train", "Juggling something, badly"),
            "9": ("9.webm", "test", "Juggling something, badly"),
        },
        ["Juggling something, badly", "Waving something"],
    ),
    "jester": twentybn("jester-v1-"),
    "charades": Miniature(
        {
            "Charades/Charades_v1_classes.txt": "c000 Waving a flag\nc001 Nodding\n",
            "Charades/Charades_v1_train.csv": 'id,script,actions,length\nAAAAA,"A person nods, twice.",'
            "c001 0.00 0.10;c000 0.10 0.20;c001 0.20 0.30,0.4\n",
            "Charades/Charades_v1_test.csv": "id,script,actions,length\nBBBB2,Nods.,c001 0.0 0.1,0.4\nCCCC3,No.,,0.4\n",
        },
        {
            "AAAAA": ("Charades_v1_480/AAAAA.mp4", "train", "Waving a flag", "Nodding"),
            "BBBB2": ("Charades_v1_480/BBBB2.mp4", "test", "Nodding"),
            "CCCC3": ("Charades_v1_480/CCCC3.mp4", "test"),
        },
        ["Waving a flag", "Nodding"],
        multi_label=True,
    ),
    "activitynet": Miniature(
        {
            "activity_net.v1-3.min.json": {
                "version": "VERSION 1.3",
                "taxonomy": [
                    {"nodeName": "Yoyo", "nodeId": 5, "parentId": 0},
                    {"nodeName": "Root", "nodeId": 0, "parentId": None},
                    {"nodeName": "Darts", "nodeId": 2, "parentId": 0},
                ],
                "database": {
                    A: activity("training", "Yoyo", "Darts", "Yoyo"),
                    B: activity("testing"),
                    C: activity("validation", "Darts"),
                },
            }
        },
        {A: (f"v1-3/train_val/v_{A}.mkv", "train", "Yoyo", "Darts"), C: (f"{C}.mp4", "val", "Darts")},
        ["Yoyo", "Darts"],
        multi_label=True,
    ),
    "ava": Miniature(
        {
            "ava_v2.2/ava_action_list_v2.2_for_activitynet_2019.pbtxt": 'item {\n  name: "sway"\n  id: 1\n}\n'
            'item {\n  name: "nod (once)"\n  id: 3\n}\n',
            "ava_v2.2/ava_train_v2.2.csv": "".join(f"{A},0900,0.1,0.2,0.5,0.9,{action},0\n" for action in (1, 2, 3)),
            "ava_v2.2/ava_val_v2.2.csv": f"{B},0900,0,0,1,1,1,0\n{B},0901,0,0,1,1,3,0\n",
            "ava_v2.2/ava_val_excluded_timestamps_v2.2.csv": f"{B},0901\n",
            "ava_v2.2/ava_test_v2.2.csv": f"{C},0900\n",
        },
        {f"{A}_0900": (f"trainval/{A}.mkv", "train", "nod (once)", "sway"), f"{B}_0900": (f"{B}.mp4", "val", "sway")},
        ["sway", "nod (once)"],
        multi_label=True,
        frames={f"{A}_0900": 1, f"{B}_0900": 1},
    ),
    "epic55": Miniature(
        {
            "EPIC_verb_classes.csv": "verb_id,class_key\n0,wave\n1,drop\n",
            "EPIC_noun_classes.csv": "noun_id,class_key\n0,egg\n",
            "EPIC_train_action_labels.csv": EPIC.format("uid") + "0,P01,P01_01,00:00:00.00,00:00:00.19,1,0\n"
            "1,P01,P01_01,00:00:00.09,00:00:00.39,0,0\n",
            "EPIC_test_s1_labels.csv": EPIC.format("uid") + "2,P01,P01_02,00:00:00.00,00:00:00.09,0,0\n",
            "EPIC_test_s2_labels.csv": EPIC.format("uid") + "3,P09,P09_01,00:00:00.00,00:00:00.09,1,0\n",
        },
        {
            "0": ("videos/train/P01/P01_01.MP4", "train", "verb/drop", "noun/egg"),
            "1": ("videos/train/P01/P01_01.MP4", "train", "verb/wave", "noun/egg"),
            "2": ("videos/test/P01/P01_02.MP4", "test", "verb/wave", "noun/egg"),
            "3": ("videos/test/P09/P09_01.MP4", "test", "verb/drop", "noun/egg"),
        },
        ["verb/wave", "verb/drop", "noun/egg"],
        multi_label=True,
        frames={"0": 6, "1": 9, "2": 3, "3": 3},
    ),
    "epic100": Miniature(
        {
            "EPIC_100_verb_classes.csv": "id,key\n0,wave\n1,drop\n",
            "EPIC_100_noun_classes.csv": "id,key\n1,pan\n0,egg\n",
            "EPIC_100_train.csv": EPIC.format("narration_id") + "P01_101_0,P01,P01_101,00:00:00.00,00:00:00.19,1,0\n"
            "P01_101_1,P01,P01_101,00:00:00.09,00:00:00.39,0,1\n",
            "EPIC_100_validation.csv": EPIC.format("narration_id") + "P01_11_0,P01,P01_11,00:00:00.00,00:00:00.09,1,0\n"
            "P18_01_0,P18,P18_01,00:00:00.00,00:00:00.09,0,0\n",
        },
        {
            "P01_101_0": ("P01/videos/P01_101.MP4", "train", "verb/drop", "noun/egg"),
            "P01_101_1": ("P01/videos/P01_101.MP4", "train", "verb/wave", "noun/pan"),
            "P01_11_0": ("P01/videos/P01_11.MP4", "val", "verb/drop", "noun/egg"),
            "P18_01_0": ("P18/videos/P18_01.MP4", "val", "verb/wave", "noun/egg"),
        },
        ["verb/wave", "verb/drop", "noun/egg", "noun/pan"],
        multi_label=True,
        frames={"P01_101_0": 6, "P01_101_1": 9, "P01_11_0": 3, "P18_01_0": 3},
    ),
    "moments": Miniature(
        {
            "moments_categories.txt": "bowing,1\nchild+nodding,0\n",
            "trainingSet.csv": "bowing/a.b_1.mp4,bowing,3,0\nchild+nodding/a.b_1.mp4,child+nodding,4,1\n",
            "validationSet.csv": "bowing/c_2.mp4,bowing,3,1\n",
        },
        {
            "bowing/a.b_1.mp4": ("training/bowing/a.b_1.mp4", "train", "bowing"),
            "child+nodding/a.b_1.mp4": ("mit/training/child+nodding/a.b_1.mp4", "train", "child+nodding"),
            "bowing/c_2.mp4": ("validation/bowing/c_2.mp4", "val", "bowing"),
        },
        ["child+nodding", "bowing"],
    ),
    "diving48": Miniature(
        {
            "Diving48_vocab.json": [["Up", "9som", "NoTwis", "PIKE"], ["Down", "9som", "NoTwis", "TUCK"]],
            "Diving48_train.json": [dive(f"{A}_00001", 0)],
            "Diving48_V2_train.json": [dive(f"{A}_00001", 1), dive(f"{B}_00002", 0)],
            "Diving48_V2_test.json": [dive(f"{C}_00001", 0)],
        },
        {
            f"{A}_00001": (f"rgb/{A}_00001.mp4", "train", "Down 9som NoTwis TUCK"),
            f"{B}_00002": (f"rgb/{B}_00002.mp4", "train", "Up 9som NoTwis PIKE"),
            f"{C}_00001": (f"rgb/{C}_00001.mp4", "test", "Up 9som NoTwis PIKE"),
        },
        ["Up 9som NoTwis PIKE", "Down 9som NoTwis TUCK"],
    ),
    "hollywood2": Miniature(
        {
            "ClipSets/Eat_train.txt": "actioncliptrain00001  1\nactioncliptrain00002 -1\n",
            "ClipSets/Run_train.txt": "actioncliptrain00001  1\nactioncliptrain00002  1\n",
            "ClipSets/Eat_test.txt": "actioncliptest00001  1\n",
            "ClipSets/Run_test.txt": "actioncliptest00001 -1\n",
            "ClipSets/Run_autotrain.txt": "actionclipautoautotrain00001  1\n",
            "ClipSets/actions_train.txt": "actioncliptrain00001\n",
        },
        {
            "actioncliptrain00001": ("AVIClips/actioncliptrain00001.avi", "train", "Eat", "Run"),
            "actioncliptrain00002": ("AVIClips/actioncliptrain00002.avi", "train", "Run"),
            "actioncliptest00001": ("AVIClips/actioncliptest00001.avi", "test", "Eat"),
        },
        ["Eat", "Run"],
        multi_label=True,
    ),
    "olympic-sports": Miniature(
        {
            "train_test_split/train/platform 10m.txt": f"{A}_00001_00012\n",
            "train_test_split/train/high jump.txt": f"{B}_00001_00012\n",
            "train_test_split/test/high jump.txt": f"{C}_00001_00012\n",
        },
        {
            f"diving_platform_10m/{A}_00001_00012": (f"platfrom/{A}_00001_00012.avi", "train", "diving_platform_10m"),
            f"high_jump/{B}_00001_00012": (f"high_jump/{B}_00001_00012.mp4", "train", "high_jump"),
            f"high_jump/{C}_00001_00012": (f"high_jump/{C}_00001_00012.avi", "test", "high_jump"),
        },
        ["diving_platform_10m", "high_jump"],
    ),
    "kth": Miniature(
        {
            "00sequences.txt": "\nSix actions in the conditions d1-d4.\n\nTraining:   person11, 12\n\n"
            "person11_boxing_d1\t\tframes\t1-4, 6-12\nperson13_boxing_d3\t*missing*\n\n"
            "person12_walking_d1 frames 3-5\nperson01_boxing_d2 frames 1-2\nperson22_walking_d4 frames 2-12\n"
        },
        {
            "person11_boxing_d1#frames=0,4": ("boxing/person11_boxing_d1_uncomp.avi", "train", "boxing"),
            "person11_boxing_d1#frames=5,12": ("boxing/person11_boxing_d1_uncomp.avi", "train", "boxing"),
            "person12_walking_d1#frames=2,5": ("person12_walking_d1.mp4", "train", "walking"),
            "person01_boxing_d2#frames=0,2": ("person01_boxing_d2_uncomp.avi", "val", "boxing"),
            "person22_walking_d4#frames=1,12": ("person22_walking_d4_uncomp.avi", "test", "walking"),
        },
        ["boxing", "walking"],
        frames={
            "person11_boxing_d1#frames=0,4": 4,
            "person11_boxing_d1#frames=5,12": 7,
            "person12_walking_d1#frames=2,5": 3,
            "person01_boxing_d2#frames=0,2": 2,
            "person22_walking_d4#frames=1,12": 11,
        },
    ),
    "weizmann": Miniature(
        {},
        {
            "daria_wave1": ("wave1/daria_wave1.avi", "test", "wave1"),
            "lena_run2": ("run/lena_run2.avi", "train", "run"),
            "lena_wave1": ("lena_wave1.avi", "train", "wave1"),
        },
        ["run", "wave1"],
    ),
}


def write(folder, files):
    """Text, or else JSON, by path. A path that ends in a slash becomes a folder with one frame."""
    Path(folder).mkdir(exist_ok=True)
    for name, content in files.items():
        path = Path(folder, f"{name}00001.jpg" if name.endswith("/") else name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return Path(folder)


def miniature(name, changes=None):
    """The folders of its stand-in videos and of its annotations. A change to None removes a file."""
    case = MINIATURES[name]
    videos = write("videos", {video: video for video, *_ in case.samples.values()})
    files = {path: content for path, content in (case.files | (changes or {})).items() if content is not None}
    return videos, write("lists", files) if case.files else videos


def read(name, changes=None, split=1, only=""):
    videos, lists = miniature(name, changes)
    return read_benchmark(name, videos, lists / only, split)


def by_name(listing):
    return {entry.name: entry for entry in listing.entries}


def test_every_benchmark_has_a_miniature_a_preset_and_a_row_in_the_manual():
    presets = {path.stem: yaml.safe_load(path.read_text()) for path in REPOSITORY.glob("experiments/datasets/*.yaml")}
    assert set(BENCHMARKS) == set(presets) - {"youtube8m"}  # which is features, not videos
    # test_lossless.py and test_skeleton_sources.py pack the others.
    assert set(MINIATURES) == {name for name, benchmark in BENCHMARKS.items() if "video" in benchmark.modalities}
    manual = (REPOSITORY / "docs" / "reference" / "benchmarks.md").read_text(encoding="utf-8")
    for name, benchmark in BENCHMARKS.items():
        assert presets[name]["scoring"].get("official_splits", 1) == benchmark.splits
        assert f"`{name}`" in manual


def test_aliases():
    assert ALIASES["somethingsomethingv2"] == ALIASES["sthv2"] == ["ssv2"]
    assert ALIASES["olympicsports"] == ["olympic-sports"]
    assert [ALIASES[alias] for alias in ("k400", "epickitchens100", "momentsintime")] == [
        ["kinetics400"],
        ["epic100"],
        ["moments"],
    ]
    assert ALIASES["kinetics"] == ["kinetics400", "kinetics600", "kinetics700"]
    assert ALIASES["epickitchens"] == ["epic55", "epic100"]


@pytest.mark.parametrize("name", MINIATURES)
def test_the_official_layout_is_recognised_and_read(name):
    case, (videos, lists) = MINIATURES[name], miniature(name)
    assert recognise(lists) == ([name] if case.files else [])
    listing = read_benchmark(name, videos, lists, 1)
    assert [
        (entry.name, entry.footage.path, entry.split, *entry.labels)
        for entry in sorted(listing.entries, key=lambda entry: entry.name)
    ] == [(sample, videos / video, *rest) for sample, (video, *rest) in sorted(case.samples.items())]
    assert (listing.benchmark, listing.classes, listing.multi_label) == (name, case.classes, case.multi_label)
    assert listing.official_split == (1 if name in ("ucf101", "ucf50", "hmdb51", "weizmann") else None)
