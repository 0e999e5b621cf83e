"""An entry's arguments. It fills in defaults itself, so that most positional calls need no binding."""

from pinfold.ir.builder import WORDS, integer
from pinfold.ir.ops import Value
from pinfold.lower.context import Lowering
from pinfold.lower.values import WORD, Val, natural
from pinfold.syntax.flow import FunctionFlow


def direct_counts(flow: FunctionFlow) -> range:
    """How many positional arguments the entry can take just as they are."""
    shape = flow.shape
    required = [index for index in range(len(shape.names)) if index not in flow.defaults]
    return range(0) if shape.has_keywords else range(max(required, default=-1) + 1, shape.positional + 1)


def default_of(code: Lowering, function: Value, index: int) -> Val:
    return code.tuple_item(natural(code.load_field(function, "Function", "defaults")), index)


def entry_words(code: Lowering) -> list[Value]:
    """One for each parameter. Arguments that have been bound are all there."""
    builder, flow = code.builder, code.spec.flow
    function, array, count = builder.function.params
    counts, words = direct_counts(flow), list[Value]()
    for index in range(flow.shape.size):
        if not counts or index < counts.start:
            words.append(builder.load(WORD, array, 8 * index, WORDS))
            continue
        word = builder.variable(WORD)
        if index in flow.defaults:
            builder.assign(word, default_of(code, function, index).value)
        else:
            builder.assign(word, code.runtime.word(()))
        done = builder.fork(builder.primitive("sgt", count, integer(index)))
        builder.assign(word, builder.load(WORD, array, 8 * index, WORDS))
        builder.jump(done)
        builder.block = done
        words.append(word)
    return words
