"""Known mistakes in 06-batch-vs-stochastic, a module for each function."""
