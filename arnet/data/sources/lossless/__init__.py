"""Reading the files of depth, silhouettes and skeletons, whose values are stored as they are."""
