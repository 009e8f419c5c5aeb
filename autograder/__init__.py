"""Grades Jupyter notebooks. The command line in `autograder.cli` is the way in."""
