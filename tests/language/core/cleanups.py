# ruff: noqa: B012
def overriding():
    try:
        raise ValueError
    finally:
        return "finally wins"


def keeps_value():
    value = [1]
    try:
        return value
    finally:
        value = None


def looping():
    for index in range(4):
        try:
            try:
                if index == 0:
                    continue
                if index == 1:
                    raise KeyError
                break
            except KeyError:
                print("handled")
            else:
                print("never")
            finally:
                print("inner", index)
        finally:
            if index == 2:
                continue
    else:
        return "exhausted"
    return "broke"


class Manager:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("enter", self.name)
        return self.name, len(self.name)

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, error, traceback is None)
        if self.name == "failing":
            raise RuntimeError("from exit")
        return self.swallow


def managed():
    for _ in range(2):
        with Manager("outer", swallow=True) as (name, size), Manager("inner"):
            print(name, size // 0)
    with Manager("returning"):
        return "value"


print(overriding(), keeps_value(), looping(), managed())
try:
    with Manager("failing"):
        raise ValueError("from body")
except RuntimeError as error:
    print(error, repr(error.__context__))
try:
    with 5:
        pass
except TypeError as error:
    print(error)
