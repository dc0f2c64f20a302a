"""Superseded by :mod:`arnet.data.inputs.collection`."""

from types import SimpleNamespace

from arnet.data.inputs.bank import features_in


class Inputs(SimpleNamespace):
    """A bank."""

    @property
    def banked(self):  # noqa
        return features_in(self.bank)
