"""Colour conversion, cropping and augmentation, on the device."""
