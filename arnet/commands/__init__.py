"""One file for each command, and the parsing that they share."""
