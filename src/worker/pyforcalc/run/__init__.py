"""Compiles and runs a cell's code, keeps what lasts between calls, and words a failure."""
