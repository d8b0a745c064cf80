"""What the notebooks' initialization script has beyond cell_code.py. The oracle runs it too."""


def num(value):
    """A number for whatever a cell can hold, except an error."""
    if isinstance(value, list):
        return sum(map(num, value))
    if value is None or isinstance(value, str):
        return 0
    return int(value)


def grow(items, item):
    items.append(item)


def twice(value):
    return num(value) * 2 % 101


def up_to(value):
    return list(range(1, num(value) % 4 + 2))
