"""Known mistakes in 01-slope."""
