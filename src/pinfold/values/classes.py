"""What every stage knows about classes: the special methods, and the builtin classes with no layout."""

import builtins
from typing import Final

# Each of these has a plain, a reflected and an in-place method, in that order.
BINARY_OPERATORS: Final = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "** or pow()",
    "lshift": "<<",
    "rshift": ">>",
    "and": "&",
    "or": "|",
    "xor": "^",
    "matmul": "@",
    "divmod": "divmod()",
}

COMPARISONS: Final = {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "gt": ">", "ge": ">="}

_OTHER_METHODS = """neg pos invert abs bool len hash repr str format index int float round
    getitem setitem delitem contains missing iter next reversed call new init
    getattribute getattr setattr delattr get set delete enter exit"""

# A class keeps these in an array, resolved through its bases, so that an operator needs no lookup.
SPECIAL_METHODS: Final = (
    *(f"__{form}{name}__" for name in BINARY_OPERATORS for form in ("", "r", "i")),
    *(f"__{name}__" for name in (*COMPARISONS, *_OTHER_METHODS.split())),
)
SPECIAL_COUNT: Final = len(SPECIAL_METHODS)

# The operator that each of the first special methods implements, for error messages.
OPERATOR_SYMBOLS: Final = (
    *(text for symbol in BINARY_OPERATORS.values() for text in (symbol, symbol, symbol.partition(" ")[0] + "=")),
    *COMPARISONS.values(),
)

CLASS_TAG_BITS: Final = 20  # Above these, a class's tag has the number of its module.

# The hooks that would never be called, and the attributes through which the library instructs the runtime.
UNSUPPORTED_HOOKS: Final = (
    *"__del__ __instancecheck__ __subclasshook__ __mro_entries__ __buffer__".split(),
    *"__virtual__ __class_items__ __is_sequence__ __is_mapping__".split(),
)

_EXCEPTIONS = """BaseException Exception GeneratorExit KeyboardInterrupt SystemExit ArithmeticError
    AssertionError AttributeError BufferError EOFError ImportError LookupError MemoryError NameError
    OSError ReferenceError RuntimeError StopIteration SyntaxError SystemError TypeError ValueError Warning
    FloatingPointError OverflowError ZeroDivisionError ModuleNotFoundError IndexError KeyError
    UnboundLocalError NotImplementedError RecursionError IndentationError UnicodeError
    UnicodeDecodeError UnicodeEncodeError ConnectionError FileExistsError FileNotFoundError
    PermissionError TimeoutError ConnectionAbortedError ConnectionRefusedError ConnectionResetError
    DeprecationWarning FutureWarning RuntimeWarning UserWarning BrokenPipeError IsADirectoryError
    NotADirectoryError InterruptedError BlockingIOError ChildProcessError ProcessLookupError BytesWarning
    EncodingWarning ImportWarning PendingDeprecationWarning ResourceWarning SyntaxWarning UnicodeWarning
    ImportCycleError PythonFinalizationError StopAsyncIteration TabError"""

# Each exception class and its base, bases first.
EXCEPTION_BASES: Final[dict[str, str]] = {
    name: getattr(builtins, name).__base__.__name__ for name in _EXCEPTIONS.split()
}

# The classes of values that live in the word itself, and their bases.
SCALAR_BASES: Final = {
    "int": "object",
    "bool": "int",
    "float": "object",
    "NoneType": "object",
    "builtin_function_or_method": "object",
}
