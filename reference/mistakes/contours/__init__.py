"""Known mistakes in 05-contours."""
