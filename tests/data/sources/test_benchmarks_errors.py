"""Bad annotation files and wrong requests."""

import pytest

from arnet.core.errors import ArnetError
from tests.data.sources.test_benchmarks import EPIC, KINETICS, C, dive, read

UCF, VAL = "ucfTrainTestlist/testlist01.txt", "kinetics-400_val.csv"
EPIC_VAL, SEGMENT = "EPIC_100_validation.csv", EPIC.format("narration_id") + "x,P01,P01_11,"
ANET = "activity_net.v1-3.min.json"


@pytest.mark.parametrize(
    ("name", "path", "content", "message"),
    [
        ("ucf101", UCF, "\nYoyoo/v.avi", "line 2: 'Yoyoo' is not a class in classInd.txt. Did you mean 'Yoyo'?"),
        ("ucf101", UCF, "Yoyo/v_Yoyo_g08_c01.avi", "line 1: Yoyo/v_Yoyo_g08_c01.avi is in both the train and the test"),
        ("ucf101", UCF, " \n", "is empty"),
        ("ucf101", "ucfTrainTestlist/classInd.txt", None, "does not exist: put this class table beside the lists"),
        ("hmdb51", "testTrainMulti_7030_splits/hop_test_split1.txt", "a.avi 3", "line 1: 'a.avi 3' is not a file name"),
        ("kinetics400", VAL, "label,youtube_id,time_start\n", "line 1: the header has no column 'time_end'"),
        ("kinetics400", VAL, f"youtube_id,time_start,time_end\n{C},1,11", "has no column 'label'"),
        ("kinetics400", VAL, KINETICS, "has a header but no rows"),
        ("kinetics400", VAL, f"{KINETICS}yoyo,#NAME?,1,11,val", "line 2: '#NAME?' is not a YouTube id"),
        ("kinetics400", VAL, f"{KINETICS}yoyo,{C},1.1E+02,120,val", "line 2: time_start is '1.1E+02', not a whole"),
        ("kinetics400", VAL, f"{KINETICS}yoyo,{C},11,1,val", "line 2: the clip ends at 1"),
        ("kinetics400", VAL, f"{KINETICS}yoyo,{C},1,1", "line 2 has 4 cells, but the header has 5"),
        ("kinetics400", VAL, f"{KINETICS}3,{C},1,11,val", "line 2: '3' is not a class name"),
        ("sports1m", "original/test_partition.txt", f"{C} 3", "line 1: there is no class 3 in labels.txt"),
        ("jester", "jester-v1-train.csv", "7;Nodding\n8", "line 2: the video 8 has no label"),
        ("jester", "jester-v1-train.csv", "7;Nodding\n7;Waving, then bowing", "line 2: 7 was listed before, with an"),
        ("jester", "jester-v1-labels.csv", "Nodding\nNodding", "line 2: the class 'Nodding' is listed twice"),
        ("ssv2", "labels/train.json", '[\n{"id": "7",', "line 2 is not valid JSON"),
        ("ssv2", "labels/train.json", "[" * 100_000, "is not valid JSON"),
        ("ssv2", "labels/train.json", {"7": "x"}, "should hold a list"),
        ("ssv2", "labels/train.json", [{"id": 7, "label": "x"}], "entry 1 has no 'template'"),
        ("ssv2", "labels/test.json", [{"id": "11"}], "entry 1: the video 11 has no answer in test-answers.csv"),
        ("ssv2", "labels/labels.json", {"a": "0", "b": 0}, "the class number 0 is also that of 'a'"),
        ("charades", "Charades/Charades_v1_test.csv", "id,actions\nBBBB2,c001", "line 2: 'c001' is not an action"),
        ("activitynet", ANET, {"version": "1.3", "database": []}, "'database' is [], not an object"),
        ("activitynet", ANET, '{"database": {"a": {"subset": 1}, "a": {"subset": 2}}}', "has the key 'a' twice"),
        ("epic100", EPIC_VAL, f"{SEGMENT}00:01.9,00:02.5,0,0", "line 2: '00:01.9' is not a time"),
        ("epic100", EPIC_VAL, f"{SEGMENT}00:00:02.00,00:00:01.00,0,0", "line 2: the segment stops at 00:00:01.00"),
        ("epic100", EPIC_VAL, f"{SEGMENT}00:00:00.00,00:00:01.00,2,0", "no class 2 in EPIC_100_verb_classes.csv"),
        ("diving48", "Diving48_vocab.json", ["Up"], "entry 1: 'Up' is not a takeoff"),
        ("diving48", "Diving48_V2_test.json", [dive("a", -1)], "entry 1: 'label' is '-1', not a whole number"),
        ("hollywood2", "ClipSets/Run_train.txt", "actioncliptrain00001 1", "lacks actioncliptrain00002"),
        ("kth", "00sequences.txt", "person26_boxing_d1 frames 1-2", "line 1: 'person26_boxing_d1 frames 1-2' is not"),
        ("kth", "00sequences.txt", "person01_boxing_d1 frames 0-2", "line 1: 0-2 is not a range of frames"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_named_with_the_cause(name, path, content, message):
    with pytest.raises(ArnetError) as error:
        read(name, {path: content})
    assert str(error.value).startswith(f"lists/{path}") and message in str(error.value)


@pytest.mark.parametrize(
    ("name", "changes", "only", "split", "message"),
    [
        ("ucf101", {}, "", 4, "UCF101 has the splits 1, 2 and 3, not 4"),
        ("ucf101", {}, "", 3, "no list of videos: pass the folder with trainlist03.txt and testlist03.txt"),
        ("ucf101", {}, "ucfTrainTestlist/testlist02.txt", 3, "belongs to split 2, not to split=3"),
        ("ucf50", {}, "", 26, "UCF50 has the splits 1 to 25, not 26"),
        ("ucf50", {}, "", 3, "no videos of group 3"),
        ("weizmann", {}, "", 2, "no videos like denis_bend.avi"),
        ("kth", {}, "", 2, "KTH has only one split, not 2"),
        ("kth", {}, "absent", 1, "lists/absent does not exist"),
        ("jester", {}, "jester-v1-labels.csv", 1, "not a list of videos: pass the folder with jester-v1-train.csv"),
        ("jester", {}, "jester-v1-test.csv", 1, "no labelled videos of Jester, since its test labels are withheld"),
        ("jester", {"mine.csv": "7;Nodding"}, "mine.csv", 1, "does not say which split"),
        ("kinetics400", {"kinetics-600_val.csv": KINETICS}, "kinetics-600_val.csv", 1, "belongs to Kinetics-600"),
        ("epic100", {"EPIC_100_train.pkl": "x"}, "EPIC_100_train.pkl", 1, "is a pickle"),
        ("hollywood2", {"ClipSets/Eat_test.txt": None}, "", 1, "has no Eat_test.txt"),
    ],
)
def test_a_wrong_request_says_what_to_do(name, changes, only, split, message):
    with pytest.raises(ArnetError, match=message):
        read(name, changes, split, only)
