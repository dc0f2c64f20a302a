"""Which split a run without labels trains on."""

from arnet.core.errors import ArnetError
from arnet.data.store.dataset import Description, Split
from arnet.data.store.remote import Root
from arnet.data.store.splits import SPLIT_NAMES, UNLABELLED


def split_without_labels(root: Root, dataset: Description) -> str:
    """Its name. ``pack`` also puts test lists that have no labels into ``unlabelled``, and those must stay unseen."""
    if UNLABELLED not in dataset.splits:
        return "train"
    if "train" not in dataset.splits:
        if dataset.benchmark:
            raise ArnetError(f"{root} holds the test videos of {dataset.benchmark}: pack its training videos instead.")
        return UNLABELLED
    folders = {name.partition("/")[0].lower() for name in Split(root, UNLABELLED).video_names}
    return UNLABELLED if all(SPLIT_NAMES.get(folder) == UNLABELLED for folder in folders) else "train"
