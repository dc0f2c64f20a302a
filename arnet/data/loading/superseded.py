"""The names that callers still use while they move to the inputs' own methods."""

# ruff: noqa
from dataclasses import replace
from functools import partial

from arnet.data.inputs.bank import FeatureBank
from arnet.data.inputs.boxes import Boxes
from arnet.data.inputs.collection import Inputs
from arnet.data.inputs.compressed import CompressedFields
from arnet.data.inputs.flow import StoredFlow
from arnet.data.loading.pipelines import EvaluationPipeline


class _Decoder:
    def __init__(self, pipeline):
        self.pipeline, self.of_frames, self.sampling = pipeline, pipeline.decode_frames, pipeline.clip_sampling

    def __call__(self, *arguments):
        return self.pipeline.decode(*arguments)


def _of(kind, name, default=None):
    return property(lambda self: getattr(self.find(kind), name, default))


def _notes(data):
    from arnet.data.loading.notes import training_notes

    return (note for note in training_notes(data) if not note.startswith("Reading the stored"))


def add_to(data):
    Inputs.boxes, Inputs.key_frame = _of(Boxes, "most", 0), _of(Boxes, "key_frame", False)
    Inputs.bank, Inputs.bank_window = _of(FeatureBank, "root"), _of(FeatureBank, "window", 20)
    Inputs.skeleton = property(lambda self: getattr(self.main, "kind", None))
    Inputs.compressed = property(lambda self: bool(self.find(CompressedFields)))
    Inputs.fields = property(
        lambda self: "flow" if self.find(StoredFlow) else "compressed" if self.compressed else None
    )
    Inputs.packing_for_files = lambda self, trained: trained
    data.use_labels = lambda self, labels: self.use_model(labels)
    data.training_notes = _notes
    data.evaluation_decoder = lambda self, split: _Decoder(self.pipeline(split))
    data.protocol = data.protocol.setter(lambda self, protocol: setattr(self, "_stage_protocol", protocol))
    of_dataset = data.predict_dataloader

    def predict_dataloader(self):
        if not hasattr(self, "to_predict"):
            return of_dataset(self)
        return (self.pipeline().decode([sample]) for sample in self.to_predict)

    data.predict_dataloader = predict_dataloader
