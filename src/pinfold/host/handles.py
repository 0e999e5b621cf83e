"""The host objects whose methods are native code: exported functions, references, and a script's generators.

Each derives from a type that only reserves room for a struct of the runtime, and names its native slots.
"""

import ctypes
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pinfold.errors import ScriptError
from pinfold.host.engine import NativeContext, engine
from pinfold.host.structs import Struct
lazy from pinfold.host.sandbox import Sandbox

# These numbers are part of CPython's stable ABI.
_METH_O, _METH_FASTCALL_WITH_KEYWORDS = 0x8, 0x82
_TP_ITER, _TP_ITERNEXT, _TP_METHODS, _TP_FINALIZE = 62, 63, 64, 80
_BASETYPE, _DISALLOW_INSTANTIATION = 1 << 10, 1 << 7


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("entry", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


class _Slot(ctypes.Structure):
    _fields_ = (("number", ctypes.c_int), ("value", ctypes.c_void_p))


class _TypeSpec(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("size", ctypes.c_int),
        ("item_size", ctypes.c_int),
        ("flags", ctypes.c_uint),
        ("slots", ctypes.POINTER(_Slot)),
    )


def _api(name: str, *params: Any) -> Any:
    return ctypes.PYFUNCTYPE(ctypes.py_object, *params)((name, ctypes.pythonapi))


_new_type = _api("PyType_FromSpec", ctypes.POINTER(_TypeSpec))
_allocate = _api("PyType_GenericAlloc", ctypes.py_object, ctypes.c_ssize_t)
_new_builtin = _api("PyCFunction_NewEx", ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)


def allocate(cls: Any) -> Any:
    return _allocate(cls, 0)


def base_type(struct: str, slots: Mapping[int, int | None], methods: Mapping[str, str]) -> Any:
    """A type whose instances start with this struct. Only `allocate` can make one, so none is left unfilled."""
    entries = (_MethodDef(name.encode(), engine().c_entry(symbol), _METH_O) for name, symbol in methods.items())
    table = (_MethodDef * (len(methods) + 1))(*entries)
    pairs = *slots.items(), (_TP_METHODS, ctypes.addressof(table))
    listed = (_Slot * (len(pairs) + 1))(*(_Slot(*pair) for pair in pairs))
    size = engine().image.layouts[struct].size
    spec = _TypeSpec(f"pinfold.{struct}".encode(), size, 0, _BASETYPE | _DISALLOW_INSTANTIATION, listed)
    made = _new_type(spec)
    made._definitions = spec, table
    return made


@cache
def _function_type() -> Any:
    return type("Sandbox", (base_type("FunctionHandle", {}, {}),), {"__slots__": ("_box", "_name")})


def new_function(box: Sandbox, name: str, slot: int, annotations: int) -> Callable[..., Any]:
    """A builtin function that calls the global in this slot."""
    handle = allocate(_function_type())
    fields = Struct(engine().image.layouts["FunctionHandle"], id(handle))
    fields["slot"], fields["annotations"] = slot, annotations
    return builtin_function(handle, box, name, "exported.call_function")


def builtin_function(handle: Any, box: Sandbox, name: str, entry: str) -> Callable[..., Any]:
    """The handle, which starts with a `FunctionHandle`, becomes its `self`. It keeps the box alive."""
    handle._box, handle._name = box, name.encode()
    fields = Struct(engine().image.layouts["FunctionHandle"], id(handle))
    fields["context"] = box._context.address
    definition = _MethodDef.from_address(fields.address_of("definition"))
    definition.name, definition.flags = handle._name, _METH_FASTCALL_WITH_KEYWORDS
    definition.entry = engine().c_entry(entry)
    function: Callable[..., Any] = _new_builtin(ctypes.addressof(definition), handle, None)
    return function


@cache
def _reference_type() -> Any:
    slots = {_TP_FINALIZE: engine().c_entry("rooted_handles.drop")}
    base = base_type("ReferenceHandle", slots, {"serve": "host_references.serve"})
    return type("Reference", (base,), {"__slots__": ("_box",)})


def new_reference(box: Sandbox, context: NativeContext, slot: int) -> Callable[[tuple[Any, ...]], Any]:
    """What serves the requests of a reference whose path starts at the global in this slot."""
    handle = allocate(_reference_type())
    handle._box = box
    fields = Struct(engine().image.layouts["ReferenceHandle"], id(handle))
    fields["context"], fields["slot"], fields["epoch"], fields["root"] = context.address, slot, context["epoch"], -1
    serve: Callable[[tuple[Any, ...]], Any] = handle.serve
    return serve


def thrown_exception(exception: object) -> BaseException:
    if isinstance(exception, type) and issubclass(exception, BaseException):
        exception = exception()
    if not isinstance(exception, BaseException):
        raise TypeError(f"exceptions must derive from BaseException, not {type(exception).__name__}")
    return exception


def _throw(self: Any, thrown: BaseException | type[BaseException], /) -> Any:
    """Raise the exception's counterpart where the generator waits. Uncaught, it causes a `ScriptError`."""
    exception, fields = thrown_exception(thrown), _fields_of(self)
    if fields["root"] >> 63 and not self._box._is_stale(fields["epoch"]):
        raise exception
    return self._throw(exception)


def _close(self: Any) -> None:
    """Run the generator's `finally` clauses, and let it go."""
    if self._box._is_stale(_fields_of(self)["epoch"]):
        return
    request = GeneratorExit()
    try:
        self._throw(request)
    except StopIteration:
        return
    except ScriptError as error:
        if error.type_name == "GeneratorExit":
            return
        raise
    raise RuntimeError("generator ignored GeneratorExit")


def _fields_of(generator: object) -> Struct:
    return Struct(engine().image.layouts["RootedHandle"], id(generator))


def iterator_slots(advance: str) -> dict[int, int | None]:
    """For a type that starts with a `RootedHandle`."""
    return {
        _TP_ITER: ctypes.cast(ctypes.pythonapi.PyObject_SelfIter, ctypes.c_void_p).value,
        _TP_ITERNEXT: engine().c_entry(advance),
        _TP_FINALIZE: engine().c_entry("rooted_handles.drop"),
    }


@cache
def generator_type() -> Any:
    """Its one slot is where `runtime/host_generators.py` puts the box."""
    slots = iterator_slots("host_generators.advance")
    base = base_type("RootedHandle", slots, {"send": "host_generators.send", "_throw": "host_generators.throw"})
    members = {"__slots__": ("_box",), "__module__": "pinfold", "throw": _throw, "close": _close}
    return type("ScriptGenerator", (base,), members)
