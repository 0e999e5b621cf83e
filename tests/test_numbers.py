"""Arithmetic, `math` and number text, against this CPython on seeded values that crowd round the edges."""

import math
import random
import struct
import sys

import pytest

import pinfold

CASES = 500

EDGE_BITS = [0, 1, 5, 31, 32, 47, 53, 62, 63, 64, 65, 126, 127, 128, 192, 960, 1023, 1024]
EDGE_LIMBS = [0, 1, 2**32 - 1, 2**32, 2**63 - 1, 2**63, 2**63 + 1, 2**64 - 2, 2**64 - 1]
EDGE_FLOATS = [0.0, 0.5, 1.0, 2.5, 1e-4, 1e15, 1e16, 1e22, 5e-324, 2.0**-1022, sys.float_info.max, math.inf, math.nan]


def signed(rng, value):
    return -value if rng.random() < 0.4 else value


def from_limbs(rng, count):
    share = rng.random()
    limbs = (rng.choice(EDGE_LIMBS) if rng.random() < share else rng.getrandbits(64) for _ in range(count))
    return signed(rng, sum(limb << 64 * index for index, limb in enumerate(limbs)))


def integer(rng):
    if rng.random() < 0.3:
        return from_limbs(rng, rng.randint(1, 6))
    size = rng.choice(EDGE_BITS)
    return signed(rng, rng.choice([2**size + rng.randint(-2, 2), rng.getrandbits(size), rng.getrandbits(size % 70)]))


def real(rng):
    return signed(
        rng,
        rng.choice(
            [
                rng.choice(EDGE_FLOATS),
                struct.unpack("d", rng.randbytes(8))[0],
                rng.random() * 10.0 ** rng.randint(-7, 19),
                rng.getrandbits(rng.randint(1, 53)) / 10 ** rng.randint(0, 9),
                rng.getrandbits(rng.randint(1, 53)) / 2 ** rng.randint(0, 12),
                float(2 ** rng.choice(EDGE_BITS[:-1])),
                math.ldexp(rng.random(), rng.randint(-1070, -1015)),
            ]
        ),
    )


def pieces(*slots):
    """Text made of one choice from each slot, half of which are left empty."""
    return lambda rng: "".join(rng.choice(slot.split("|")) for slot in slots if rng.random() < 0.5)


def jumble(words):
    return lambda rng: "".join(rng.choices(words.split("|"), k=rng.randint(1, 6)))


def anything(rng):
    return rng.choice([integer(rng), real(rng), rng.randint(0, 300), rng.choice([True, None, "", "é", "€uro", [1]])])


SPEC = pieces("<|>|=|^|*^|0=|0<|€>|é=", "+|-| ||", "z|||", "#", "0", "1|7|12|25", ",|_|||,_", ".0|.1|.2|.9|.20|.1200|.")
PERCENT = pieces("-|+| ", "#|0", "0|+", "3|12|*", ".|.0|.3|.25|.*", "l|||")

# Each variable in an expression is drawn by the function for its first letter.
DRAWS = {
    "a": integer,
    "b": lambda rng: from_limbs(rng, rng.randint(1, rng.choice([40, 70, 300]))),
    "n": lambda rng: rng.randint(-2, rng.choice([5, 20, 70, 200])),
    "x": real,
    "y": lambda rng: signed(rng, rng.random() * 10.0 ** rng.randint(-2, 3)),
    "r": lambda rng: rng.choice([integer, real])(rng),
    "v": anything,
    "l": lambda rng: [rng.choice([DRAWS["y"]] * 30 + [DRAWS["n"], DRAWS["r"]])(rng) for _ in range(rng.randint(0, 9))],
    "s": lambda rng: SPEC(rng) + rng.choice([*"bcdeEfFgGnosxX%q€", *"ddfff", "", "", "", "", "dd"]),
    "p": lambda rng: "<%" + PERCENT(rng) + rng.choice([*"diuoxXeEfFgGcsra%q", ""]) + rng.choice(["", ">", "%%"]),
    "k": jumble("%(k)s|%(k)5d|%((a))r|%(|%s|%%|%(z)s|é|%"),
    "f": jumble("{}|{0}|{1}|{k}|{|}|{|}|{{|}}|0|1|k|:|!r|!|[0]|[k]|[|]|.real|.|>4|{:{}}|{2[0]}|{0:{1}}|€|{!a:^7}"),
    "t": jumble("0|1|7|42|9007199254740993|_|-|+| |0x|0b|0O|f|z|.|e|E-|٣|\u2003|\x1c|inf|NaN|inity|\0|é|1|5"),
}

EXPRESSIONS = [
    *(f"a {operator} a2" for operator in "+ - * / // % & | ^ < ==".split()),
    *(f"hex(b {operator} b2)" for operator in "+ - * // % & | ^".split()),
    *("hex(b * b)", "hex(b // a)", "b % a", "(b * b2 - 1) // b2 == b", "b / b2", "a / (a2 << 1030)", "a ** n"),
    *("a << n", "a >> n", "hex(b >> n * n2)", "a >> a2", "-a, ~a, abs(a), hash(a), hash(b)", "1 ** a, (-1) ** a"),
    *("(a * a2 + a3) % a4", "pow(a, a2, a3)", "pow(a, n, a2)", "pow(r, n, r2) if n < 3 else 0", "divmod(a, a2)"),
    *("a < x, a == x, a > x", "int(x) + n < x, int(x) + n == x", "float(a)", "int(x)", "str(b)", "int(str(b)) == b"),
    *("bin(a), oct(a), hex(a)", "int(bin(b), 0) == int(oct(b), 8) == b", "int(str(a), n)", "int(t)", "int(t, 0)"),
    *("int(t, 16)", "int(t.encode())", "float(t)", "float(repr(x))", "float(f'{y:.{n + 2}f}')", "int(v)", "float(v)"),
    *("x, x2, x3, y", "round(x)", "round(x, n)", "round(x, -n)", "round(y, n)", "round(a, -n)", "round(v)"),
    *("a.bit_length(), a.bit_count()", "a.to_bytes(n + 1, 'little', signed=True) if n > -1 else 0", "a.to_bytes(n)"),
    *("int.from_bytes(abs(a).to_bytes(130)[-n:], signed=True)", "x.as_integer_ratio()", "x.is_integer(), x.hex()"),
    *("format(a, s)", "format(x, s)", "format(y, s)", "format(v, s)", "f'{x:.{n + 2}f}'", "f'{x:,.2f} {y:.1%}'"),
    *("p % v", "p % (n, v)", "p % (n, n2, r)", "k % {'k': n, '(a)': x}", "f.format(n, 5, [y], k={'k': 1, 0: 2})"),
    *(
        "f.format_map({'k': [n]})",
        "sum(l)",
        "sum(l, r)",
        "sum(iter(l), True)",
        "sum(item for item in l)",
        "sum(item for item in [*l, a, *l])",
        "sum([v, v2])",
    ),
    *(
        f"math.{name}({variable})"
        for name in "sqrt exp exp2 expm1 log log2 log10 log1p cbrt sin cos tan asin acos atan sinh cosh tanh asinh "
        "acosh atanh erf erfc gamma lgamma degrees radians floor ceil trunc modf frexp ulp isinf hypot".split()
        for variable in "ry"
    ),
    *(f"math.{name}(x, x2)" for name in "pow fmod remainder atan2 copysign nextafter hypot isclose log".split()),
    *("math.log(b), math.log2(b), math.log10(b)", "math.ldexp(x, n * n2 - 1000)", "math.ldexp(x, a)", "math.pow(y, n)"),
    *("math.hypot(y, y2)", "math.hypot(y, y2, y3)", "math.hypot(*l)", "math.hypot(x * 1e-300, y * 1e-312)"),
    *("math.dist(l, l[::-1])", "math.fsum(l)", "math.fsum([x, x2, x3, -x])", "math.fsum([1.0, 2.0**-53, y * 1e-40])"),
    *("math.prod(l)", "math.gcd(a, a2)", "math.gcd(b * a, b2 * a)", "math.gcd(a, a2, n)", "math.lcm(a, a2, n)"),
    *("math.isqrt(a)", "math.isqrt(a * a - 1)", "math.isqrt(b)", "math.factorial(n)", "math.comb(n, n2)"),
    *(
        "math.comb(a, n % 9)",
        "math.perm(n, n2)",
        "math.floor(v)",
        "sum([2**47 - 1] * 70_000) if n == 0 else 0",
        "math.sqrt(v)",
    ),
]
EXPRESSIONS += ["math.sumprod(l, l[::-1])", "math.nextafter(x, x2, steps=a)", "math.fma(x, x2, x3)"]

DRIVER = """
def read():
    line = next(lines)
    kind, rest = line[0], line[1:]
    if kind == "l":
        return [read() for _ in range(int(rest))]
    if kind == "i":
        return int(rest, 16)
    if kind == "f":
        return math.ldexp(*read())
    return rest if kind == "s" else CONSTANTS[rest]

def outcome(function, case):
    try:
        return repr(function(*case))
    except Exception as error:
        return f"{type(error).__name__}: {error}"

CONSTANTS = {"None": None, "True": True, "nan": math.nan, "inf": math.inf, "-inf": -math.inf, "-0.0": -0.0}
lines = iter(text.split(chr(10)))
results = {name: [outcome(FUNCTIONS[name], case) for case in read()] for name in FUNCTIONS}
results
"""


def encoded(value):
    """A value as lines for the driver's `read`, which leans on no decimal conversion."""
    if isinstance(value, list):
        return "\n".join([f"l{len(value)}", *map(encoded, value)])
    if isinstance(value, str):
        return f"s{value}"
    if type(value) is int:
        return f"i{value:x}"
    if type(value) is float and math.isfinite(value) and repr(value) != "-0.0":
        fraction, exponent = math.frexp(value)
        return "f\n" + encoded([int(fraction * 2**53), exponent - 53])
    return f"c{value}"


def variables(expression):
    return [name for name in compile(expression, "", "eval").co_names if name.rstrip("234") in DRAWS]


def draw_cases(expression):
    rng, names = random.Random(expression), variables(expression)
    return [[DRAWS[name[0]](rng) for name in names] for _ in range(CASES // 10 if "b" in names else CASES)]


@pytest.fixture(scope="module")
def outcomes():
    """For each expression, the cases with pinfold's outcome and CPython's. One script computes them all."""
    functions = "".join(f"{text!r}: lambda {', '.join(variables(text))}: ({text}),\n" for text in EXPRESSIONS)
    source = f"import math\nFUNCTIONS = {{\n{functions}}}\n{DRIVER}"
    cases = {expression: draw_cases(expression) for expression in EXPRESSIONS}
    namespace = {"text": "\n".join(map(encoded, cases.values()))}
    script, limits = f"import sys\ntext = sys.stdin.read()\n{source}", pinfold.Limits(timeout=120, memory=None)
    ours = pinfold.run(script, stdin=namespace["text"], limits=limits).value
    exec(source, namespace)
    return {name: zip(cases[name], ours[name], namespace["results"][name], strict=True) for name in cases}


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_matches_cpython(outcomes, expression):
    differences = [(ours, theirs, case) for case, ours, theirs in outcomes[expression] if ours != theirs]
    assert not differences, differences[:3]
