"""Between grids and Python values. A `to_*` module makes an argument, and a `from_*` module takes a result."""
