"""Known mistakes in 05-contours, a module for each function."""
