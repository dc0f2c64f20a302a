"""Running a checkpoint on new footage: labels, timelines and features."""
