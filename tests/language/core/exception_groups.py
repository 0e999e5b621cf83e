def star(e, mode=0):
    log = []
    try:
        try:
            raise e
        except* ValueError as g:
            log.append(g)
            if mode == 1:
                raise
            if mode == 2:
                raise KeyError("n")  # noqa: B904
            if mode == 3:
                raise g
        except* TypeError, OSError:
            log.append("t")
        else:
            log.append("else")
        finally:
            log.append("fin")
    except BaseException as x:
        log.append(("out", x, x.__context__))
    return log


def G():
    return ExceptionGroup("a", [ValueError(1), TypeError(2), ExceptionGroup("b", [ValueError(3), IndexError(4)])])


class MyG(ExceptionGroup):
    def __new__(cls, m, e, code):
        s = super().__new__(cls, m, e)
        s.code = code
        return s

    def derive(s, e):
        return MyG(s.message, e, s.code)


print([star(G(), m) for m in range(4)])
print([star(ValueError(1), m) for m in range(4)])
print([star(IndexError(1), m) for m in range(2)])
print([star(ExceptionGroup("q", [ValueError()]), m) for m in range(4)])
print(G().split(ValueError), G().subgroup(lambda e: isinstance(e, IndexError)), str(G()), G().args, type(G()))
print(G().exceptions, G().subgroup(OSError))
print(MyG("m", [ValueError(), TypeError()], 3).split(TypeError)[0].code)
print(type(BaseExceptionGroup("a", [ValueError()])), ExceptionGroup[ValueError], isinstance(G(), Exception))
for action in [
    lambda: ExceptionGroup("a", []),
    lambda: ExceptionGroup("a", [KeyboardInterrupt()]),
]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__, error)
