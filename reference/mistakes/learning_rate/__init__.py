"""Known mistakes in 03-learning-rate, a module for each function."""
