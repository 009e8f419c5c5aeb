"""Grading on a Dask cluster. Only `distributed` is needed beyond the rest."""
