"""The IR as text, for people."""

from pinfold.ir.ops import Access, Const, Extern, Function, Op, Reg, Signature, Static, Tagged


def format_function(function: Function) -> str:
    signature = function.signature
    params = ", ".join(f"{param.name}: {param.kind.name.lower()}" for param in function.params)
    result = "" if signature.result is None else f" -> {signature.result.name.lower()}"
    lines = [f"def {signature.symbol}({params}){result}:"]
    for block in function.blocks:
        lines.append(f"{block.name}:")
        lines.extend(f"    {format_op(op)}" for op in block.ops)
    return "\n".join(lines)


def format_op(op: Op) -> str:
    words = [op.code]
    if op.dst:
        words.insert(0, f"{op.dst.name}: {op.dst.kind.name.lower()} =")
    if op.attr is not None:
        words.append(_format(op.attr))
    if op.args:
        words.append(", ".join(map(_format, op.args)))
    if op.targets:
        words.append("-> " + ", ".join(target.name for target in op.targets))
    return " ".join(words)


def _format(item: object) -> str:
    match item:
        case Reg():
            return item.name
        case Const():
            return _format(item.value)
        case Tagged():
            return f"word({_format(item.target)})"
        case Static() | Extern() | Signature():
            return f"@{item.symbol}"
        case Access():
            return f"[{item.size}{' ' if item.region else ''}{item.region}]"
    return repr(item)
