"""What the office asks of Python besides running a cell."""
