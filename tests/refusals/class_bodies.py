names = ("a", "b")
size = 1


class Finalised:
    def __del__(self):  # error: __del__ is not offered
        pass


class Intercepting:
    __instancecheck__ = print  # error: __instancecheck__ is not offered


class Computed:
    __slots__ = sorted(names)  # error: __slots__ must list plain names


class Ambiguous:
    if names:
        size = 2
    double = size * 2  # error: 'size' could mean the class's attribute or the global
