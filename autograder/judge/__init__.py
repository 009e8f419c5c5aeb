"""Runs the checks on a submission and works out its Result, out of the student's reach."""
