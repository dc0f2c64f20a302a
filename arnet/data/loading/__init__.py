"""The epoch plan, the loader's workers and the DataModule."""
