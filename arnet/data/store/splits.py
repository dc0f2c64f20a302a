"""The usual spellings of the splits' names."""

UNLABELLED = "unlabelled"
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validate", "validation", "dev"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
    **dict.fromkeys([UNLABELLED, "unlabeled"], UNLABELLED),
}
"""The split that each usual spelling, in lower case, stands for."""
