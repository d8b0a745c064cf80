"""The worker's half of `pyforcalc check` and of a record."""
