"""Known mistakes in 01-slope, a module for each function."""
