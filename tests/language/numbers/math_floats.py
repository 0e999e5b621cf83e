import math


class Real:
    def __float__(self):
        return 0.25


print(math.pi, math.tau, math.e, math.inf, math.nan, math.copysign(1, math.nan))
for function in (math.sqrt, math.exp, math.log, math.log10, math.sin, math.acos, math.atanh, math.gamma, math.frexp):
    for value in (0, 1, -1.5, Real(), 1000, 10**400, math.inf, math.nan, "1"):
        try:
            print(function(value), end=" ")
        except (TypeError, ValueError, OverflowError) as error:
            print(f"{type(error).__name__}({error})", end=" ")
    print()

print(math.log(8, 2), math.log(10**400, 10), math.log2(2**1024 - 1), math.pow(2, 10), math.atan2(-0.0, -1))
print(math.hypot(), math.hypot(-3), math.hypot(3, 4), math.hypot(0.1, 0.2, 0.3), math.hypot(1, 2, 3, 4, Real()))
print(math.hypot(math.nan, math.inf), math.hypot(1e308, 1e308), math.dist((0, Real()), [3.5, 4]))
print(math.fmod(-7, 3), math.remainder(7, 4), math.modf(-2.5), math.ldexp(1, -1074), math.ulp(1), math.degrees(1))
print(math.isclose(0.1 + 0.2, 0.3), math.isclose(1, 1.1, rel_tol=0.2), math.isclose(0, 1e-12), math.isfinite(1))

for attempt in (lambda: math.pow(0, -1), lambda: math.log(2, 1), lambda: math.dist([1], [1, 2])):
    try:
        print(attempt())
    except (ValueError, ZeroDivisionError) as error:
        print(type(error).__name__, error)
