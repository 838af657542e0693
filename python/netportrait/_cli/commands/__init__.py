"""What each command does: a module for each, with a function `run`."""
