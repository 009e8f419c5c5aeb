"""Known mistakes in 02-single-weight, a module for each function."""
