"""UNO structs. `from com.sun.star...` works only after `import uno`, an order that import sorting undoes."""

import uno


def properties(**values):
    return tuple(uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name=n, Value=v) for n, v in values.items())


def uno_date(year, month, day):
    return uno.createUnoStruct("com.sun.star.util.Date", day, month, year)
