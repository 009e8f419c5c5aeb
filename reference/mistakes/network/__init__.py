"""Known mistakes in 08-neural-network, a module for each function."""
