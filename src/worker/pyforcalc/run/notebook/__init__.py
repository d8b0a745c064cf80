"""Python cells, and the variables that pass between them."""
