"""Turns what students hand in into submissions that are ready to run."""
