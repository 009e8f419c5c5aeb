"""The course's solutions, problems, properties and known mistakes. NumPy only."""
