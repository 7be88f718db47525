"""What every subject runs on: the home, the open project, errors, progress and workers."""
