"""Known mistakes in 04-local-minima, a module for each function."""
