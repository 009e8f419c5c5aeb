"""Attempts, marks and deadlines. Call `database.connect` before importing the rest."""
