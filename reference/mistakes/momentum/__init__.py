"""Known mistakes in 07-momentum, a module for each function."""
