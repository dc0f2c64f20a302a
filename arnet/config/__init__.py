"""From layers of settings to a resolved config, and from that to a module and a DataModule."""
