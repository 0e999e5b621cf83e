"""The operation codes.

Most are primitives: pure, and described whole by one row below. The others are:

| code | arguments | `attr` | meaning |
|---|---|---|---|
| copy | value | | assigns a mutable register |
| cast | value | | the same bits as another kind; a bool widens, and a low bit makes a bool |
| select | condition, a, b | | |
| load, store | address, offset, (value) | `Access` | |
| offset | address, bytes | | |
| reserve | | bytes | scratch memory in the native frame |
| call | arguments | `Signature` | a signature with no symbol takes the callee's address last |
| frame_address | | registers | where the first has its slot; any that have none get them in a row |
| unbind | | a local | clears its debug slot |
| yield | value | | suspends a generator; the result is what resumes it |
| jump, branch, switch | (condition) | likely outcome; cases | a switch's first target is its default |
| return | (value) | | |
| fail | | | goes to the block's handler; the errors pass replaces it |
| propagate | | | returns with the error status |
| unreachable | | | |
"""

from typing import NamedTuple

from pinfold.values.kinds import NativeKind

INT, FLOAT, BOOL, ADDRESS = NativeKind.INT, NativeKind.FLOAT, NativeKind.BOOL, NativeKind.ADDRESS

TERMINATORS = frozenset({"jump", "branch", "switch", "return", "fail", "propagate", "unreachable"})


class Primitive(NamedTuple):
    """An operation's kinds, and its LLVM text: `{0}` and `{1}` are arguments, and `{r}` is the result."""

    params: tuple[NativeKind, ...]
    result: NativeKind | None
    llvm: str
    declaration: str = ""


def _overflows(name: str) -> Primitive:
    intrinsic = f"{{i64, i1}} @llvm.{name}.with.overflow.i64"
    call = intrinsic.replace("{", "{{").replace("}", "}}")
    llvm = f"{{r}}.pair = call {call}(i64 {{0}}, i64 {{1}})\n{{r}} = extractvalue {{{{i64, i1}}}} {{r}}.pair, 1"
    return Primitive((INT, INT), BOOL, llvm, f"declare {intrinsic}(i64, i64)")


def _multiply_high(extend: str) -> Primitive:
    llvm = f"""{{r}}.a = {extend} i64 {{0}} to i128
{{r}}.b = {extend} i64 {{1}} to i128
{{r}}.p = mul i128 {{r}}.a, {{r}}.b
{{r}}.h = lshr i128 {{r}}.p, 64
{{r}} = trunc i128 {{r}}.h to i64"""
    return Primitive((INT, INT), INT, llvm)


def _spread(name: str, number: int, lanes: int, lane: str) -> str:
    """Copies an argument to every lane of `{r}.NAME.all`."""
    vector = f"<{lanes} x {lane}>"
    return f"""{{r}}.{name} = trunc i64 {{{number}}} to {lane}
{{r}}.{name}.one = insertelement {vector} poison, {lane} {{r}}.{name}, i64 0
{{r}}.{name}.all = shufflevector {vector} {{r}}.{name}.one, {vector} poison, <{lanes} x i32> zeroinitializer
"""


def _bytes_within() -> Primitive:
    """A bit for each of the 32 bytes at an address, set if it is among the `count` values from `low`."""
    test = """{r}.bytes = load <32 x i8>, ptr {0}, align 1
{r}.above = sub <32 x i8> {r}.bytes, {r}.low.all
{r}.flags = icmp ult <32 x i8> {r}.above, {r}.count.all
{r}.bits = bitcast <32 x i1> {r}.flags to i32
{r} = zext i32 {r}.bits to i64"""
    return Primitive((ADDRESS, INT, INT), INT, _spread("low", 1, 32, "i8") + _spread("count", 2, 32, "i8") + test)


def _empty_or_tagged() -> Primitive:
    """A bit for each of the four 32-bit slots at an address, set if it is zero or has `tag` in the bits of `mask`."""
    test = """{r}.slots = load <4 x i32>, ptr {0}, align 4
{r}.tags = and <4 x i32> {r}.slots, {r}.mask.all
{r}.tagged = icmp eq <4 x i32> {r}.tags, {r}.tag.all
{r}.empty = icmp eq <4 x i32> {r}.slots, zeroinitializer
{r}.flags = or <4 x i1> {r}.tagged, {r}.empty
{r}.bits = bitcast <4 x i1> {r}.flags to i4
{r} = zext i4 {r}.bits to i64"""
    return Primitive((ADDRESS, INT, INT), INT, _spread("tag", 1, 4, "i32") + _spread("mask", 2, 4, "i32") + test)


def _put_hex() -> Primitive:
    """Writes the 32 hexadecimal digits of the 16 bytes at the second address."""
    interleaved = ", ".join(f"i32 {place // 2 + place % 2 * 16}" for place in range(32))
    llvm = f"""{{r}}.bytes = load <16 x i8>, ptr {{1}}, align 1
{{r}}.high = lshr <16 x i8> {{r}}.bytes, splat (i8 4)
{{r}}.low = and <16 x i8> {{r}}.bytes, splat (i8 15)
{{r}}.halves = shufflevector <16 x i8> {{r}}.high, <16 x i8> {{r}}.low, <32 x i32> <{interleaved}>
{{r}}.letters = icmp sgt <32 x i8> {{r}}.halves, splat (i8 9)
{{r}}.zero = select <32 x i1> {{r}}.letters, <32 x i8> splat (i8 {ord("a") - 10}), <32 x i8> splat (i8 {ord("0")})
{{r}}.digits = add <32 x i8> {{r}}.halves, {{r}}.zero
store <32 x i8> {{r}}.digits, ptr {{0}}, align 1"""
    return Primitive((ADDRESS, ADDRESS), None, llvm)


def _on_four_limbs(operation: str, second: NativeKind, carried: str) -> Primitive:
    """Stores the low 256 bits of `first OPERATION second CARRIED carry`, and gives the next 64.

    Only for arithmetic on one wide int does LLVM keep the carries in the processor's flags.
    """
    operand = "load i256, ptr {2}, align 8" if second is ADDRESS else "zext i64 {2} to i256"
    llvm = f"""{{r}}.a = load i256, ptr {{1}}, align 8
{{r}}.b = {operand}
{{r}}.x = zext i256 {{r}}.a to i320
{{r}}.y = zext i256 {{r}}.b to i320
{{r}}.c = zext i64 {{3}} to i320
{{r}}.p = {operation} i320 {{r}}.x, {{r}}.y
{{r}}.t = {carried} i320 {{r}}.p, {{r}}.c
{{r}}.l = trunc i320 {{r}}.t to i256
store i256 {{r}}.l, ptr {{0}}, align 8
{{r}}.h = lshr i320 {{r}}.t, 256
{{r}} = trunc i320 {{r}}.h to i64"""
    return Primitive((ADDRESS, ADDRESS, second, INT), INT, llvm)


def _intrinsic(name: str, params: tuple[NativeKind, ...], result: NativeKind | None, flag: bool) -> Primitive:
    spelling = {INT: "i64", FLOAT: "double", ADDRESS: "ptr", None: "void"}
    types = [spelling[kind] for kind in params] + ["i1"] * flag
    values = [f"{{{index}}}" for index in range(len(params))] + ["false"] * flag
    arguments = ", ".join(f"{type_} {value}" for type_, value in zip(types, values, strict=True))
    head = f"{spelling[result]} @llvm.{name}"
    llvm = f"{'' if result is None else '{r} = '}call {head}({arguments})"
    return Primitive(params, result, llvm, f"declare {head}({', '.join(types)})")


_INT_OPERATIONS = ("add", "sub", "mul", "sdiv", "srem", "udiv", "urem", "and", "or", "xor")
_INT_COMPARISONS = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_FLOAT_COMPARISONS = {"feq": "oeq", "fne": "une", "flt": "olt", "fle": "ole", "fgt": "ogt", "fge": "oge"}

PRIMITIVES: dict[str, Primitive] = {
    **{op: Primitive((INT, INT), INT, f"{{r}} = {op} i64 {{0}}, {{1}}") for op in _INT_OPERATIONS},
    **{op: Primitive((INT, INT), INT, f"{{r}} = {op} i64 {{0}}, {{1}}") for op in ("shl", "ashr", "lshr")},
    **{op: Primitive((INT, INT), BOOL, f"{{r}} = icmp {op} i64 {{0}}, {{1}}") for op in _INT_COMPARISONS},
    **{
        op: Primitive((FLOAT, FLOAT), FLOAT, f"{{r}} = {op} double {{0}}, {{1}}")
        for op in ("fadd", "fsub", "fmul", "fdiv")
    },
    **{
        op: Primitive((FLOAT, FLOAT), BOOL, f"{{r}} = fcmp {test} double {{0}}, {{1}}")
        for op, test in _FLOAT_COMPARISONS.items()
    },
    **{
        op: _intrinsic(f"{op}.f64", (FLOAT,), FLOAT, flag=False)
        for op in ("sqrt", "fabs", "floor", "ceil", "trunc", "roundeven")
    },
    "copysign": _intrinsic("copysign.f64", (FLOAT, FLOAT), FLOAT, flag=False),
    "fma": _intrinsic("fma.f64", (FLOAT, FLOAT, FLOAT), FLOAT, flag=False),
    "not": Primitive((BOOL,), BOOL, "{r} = xor i1 {0}, true"),
    "both": Primitive((BOOL, BOOL), BOOL, "{r} = and i1 {0}, {1}"),
    "either": Primitive((BOOL, BOOL), BOOL, "{r} = or i1 {0}, {1}"),
    "same": Primitive((ADDRESS, ADDRESS), BOOL, "{r} = icmp eq ptr {0}, {1}"),
    "fneg": Primitive((FLOAT,), FLOAT, "{r} = fneg double {0}"),
    "int_to_float": Primitive((INT,), FLOAT, "{r} = sitofp i64 {0} to double"),
    "unsigned_to_float": Primitive((INT,), FLOAT, "{r} = uitofp i64 {0} to double"),
    "float_to_int": Primitive((FLOAT,), INT, "{r} = fptosi double {0} to i64"),
    "to_single": Primitive(
        (FLOAT,),
        INT,
        "{r}.f = fptrunc double {0} to float\n{r}.i = bitcast float {r}.f to i32\n{r} = zext i32 {r}.i to i64",
    ),
    "from_single": Primitive(
        (INT,),
        FLOAT,
        "{r}.i = trunc i64 {0} to i32\n{r}.f = bitcast i32 {r}.i to float\n{r} = fpext float {r}.f to double",
    ),
    "add_overflows": _overflows("sadd"),
    "sub_overflows": _overflows("ssub"),
    "mul_overflows": _overflows("smul"),
    "mul_high": _multiply_high("zext"),
    "add_four": _on_four_limbs("add", ADDRESS, "add"),
    "subtract_four": _on_four_limbs("sub", ADDRESS, "sub"),
    "scale_four": _on_four_limbs("mul", INT, "add"),
    "leading_zeros": _intrinsic("ctlz.i64", (INT,), INT, flag=True),
    "trailing_zeros": _intrinsic("cttz.i64", (INT,), INT, flag=True),
    "count_ones": _intrinsic("ctpop.i64", (INT,), INT, flag=False),
    "bytes_within": _bytes_within(),
    "empty_or_tagged": _empty_or_tagged(),
    "put_hex": _put_hex(),
    "move_bytes": _intrinsic("memmove.p0.p0.i64", (ADDRESS, ADDRESS, INT), None, flag=True),
    "fill_bytes": Primitive(
        (ADDRESS, INT, INT),
        None,
        "{r} = trunc i64 {1} to i8\ncall void @llvm.memset.p0.i64(ptr {0}, i8 {r}, i64 {2}, i1 false)",
        "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)",
    ),
    "prefetch": Primitive(
        (ADDRESS,),
        None,
        "call void @llvm.prefetch.p0(ptr {0}, i32 0, i32 3, i32 1)",
        "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)",
    ),
    "stack_pointer": Primitive((), ADDRESS, "{r} = call ptr @llvm.stacksave.p0()", "declare ptr @llvm.stacksave.p0()"),
}
