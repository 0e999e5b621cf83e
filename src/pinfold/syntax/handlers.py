"""`try` and `with`. A `finally` body is emitted once for each way out."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from pinfold.syntax import expressions, names, statements, targets
from pinfold.syntax.boundary import store_hidden
from pinfold.syntax.builder import Cleanup, FlowBuilder, Handling
from pinfold.syntax.flow import FlowBlock, Global, Literal, Operand, Var

_NONE = Literal(None)


@contextmanager
def _protected(builder: FlowBuilder, on_exit: Callable[[], object]) -> Iterator[FlowBlock]:
    """Emit code with a handler, which the caller fills in later. `on_exit` follows every other way out."""
    handler = builder.new_block()
    with builder.inside(Cleanup(on_exit, handler.handler)):
        builder.continue_under(handler)
        yield handler
    reachable = not builder.terminated
    builder.continue_under(handler.handler)
    if reachable:
        on_exit()


@contextmanager
def _finally_also_on_error(
    builder: FlowBuilder, on_exit: Callable[[], object], on_error: Callable[[], object]
) -> Iterator[None]:
    """For cleanups that cannot fail, and so need not catch the error that they pass on."""
    with _protected(builder, on_exit) as handler:
        yield
    done = builder.block
    builder.block = handler
    on_error()
    builder.fail()
    builder.block = done


@contextmanager
def _handling(builder: FlowBuilder, handler: FlowBlock) -> Iterator[Operand]:
    """Fill in a handler: take the exception, and have it be the one being handled for a while."""
    builder.block = handler
    outer = builder.assign(Var(), builder.call("_native.handled"))
    exception = builder.call_in_passing("_native.catch")
    if lines := builder.translation.line_table:
        builder.call_in_passing("_native.note_traceback", exception, builder.compute("load_global", (), lines))
    builder.handling.append(Handling(exception, outer))

    def finish() -> None:
        builder.handling.pop()
        builder.call("_native.end_handler", outer)

    depth = len(builder.handling) - 1
    with _finally_also_on_error(builder, finish, lambda: builder.call("_native.set_handled", outer)):
        yield exception
    del builder.handling[depth:]


@contextmanager
def noting_lines(builder: FlowBuilder) -> Iterator[None]:
    """Emit a module's body. If it might look at a traceback, a hidden global has the line of each position."""
    translation, unit = builder.translation, builder.translation.unit
    if not builder.source.reads_tracebacks:
        yield
        return
    translation.line_table = Global(unit.number, store_hidden(builder, _NONE), "")
    store = builder.block.steps[-1]
    yield
    lines: list[int] = []
    for span in unit.spans:  # CPython gives a generator expression a frame of its own, and its caller comes earlier.
        lines.append(lines[span.within.caller] if span.within and span.within.name == "<genexpr>" else span.line)
    store.args = (Literal(tuple(lines)),)


def _raise_again(builder: FlowBuilder, exception: Operand) -> None:
    builder.call_in_passing("_native.raise_again", exception)
    builder.effect("unreachable")


def try_statement(builder: FlowBuilder, node: ast.Try) -> None:
    if not node.finalbody:
        _try_except(builder, node)
        return
    with _protected(builder, lambda: statements.execute(builder, node.finalbody)) as handler:
        _try_except(builder, node)
    done = builder.new_block()
    builder.jump(done)
    with _handling(builder, handler) as exception:
        statements.execute(builder, node.finalbody)
        _raise_again(builder, exception)
    builder.continue_in(done)


@contextmanager
def ignoring_errors(builder: FlowBuilder) -> Iterator[None]:
    with _protected(builder, lambda: None) as handler:
        yield
    done = builder.new_block()
    builder.jump(done)
    with _handling(builder, handler):
        pass
    builder.continue_in(done)


def _try_except(builder: FlowBuilder, node: ast.Try) -> None:
    if not node.handlers:
        statements.execute(builder, node.body)
        return
    with _protected(builder, lambda: None) as handler:
        statements.execute(builder, node.body)
    statements.execute(builder, node.orelse)
    done = builder.new_block()
    builder.jump(done)
    with _handling(builder, handler) as exception:
        handled = builder.new_block()
        for clause in node.handlers:
            otherwise = builder.new_block()
            if clause.type:
                wanted = expressions.evaluate(builder, clause.type)
                with builder.at(clause):
                    otherwise = builder.fork(builder.call("_native.matches", exception, wanted))
            _clause(builder, clause, exception)
            builder.jump(handled)
            builder.block = otherwise
        _raise_again(builder, exception)
        builder.block = handled
    builder.continue_in(done)


def _clause(builder: FlowBuilder, clause: ast.ExceptHandler, exception: Operand) -> None:
    if not (name := clause.name):
        statements.execute(builder, clause.body)
        return
    names.store_name(builder, name, exception)
    with _finally_also_on_error(builder, *[lambda: names.unbind_name(builder, name)] * 2):
        statements.execute(builder, clause.body)


def with_statement(builder: FlowBuilder, items: Sequence[ast.withitem], body: Sequence[ast.stmt]) -> None:
    item, *others = items
    outer, builder.node = builder.node, item.context_expr
    manager = expressions.evaluate(builder, item.context_expr)
    leave, enter = (
        builder.call("_native.context_method", manager, Literal(name)) for name in ("__exit__", "__enter__")
    )
    entered = builder.compute("call", (enter,), ())

    def leave_normally() -> None:
        with builder.at(item.context_expr):
            builder.compute("call", (leave, _NONE, _NONE, _NONE), ())

    with _protected(builder, leave_normally) as handler:
        if item.optional_vars:
            targets.assign(builder, item.optional_vars, entered)
        if others:
            with_statement(builder, others, body)
        else:
            statements.execute(builder, body)
    done = builder.new_block()
    builder.jump(done)
    with _handling(builder, handler) as exception:
        details = builder.call("type", exception), exception, builder.call("_native.traceback", exception)
        unhandled = builder.fork(builder.compute("call", (leave, *details), ()))
        suppressed, builder.block = builder.block, unhandled
        _raise_again(builder, exception)
        builder.block = suppressed
    builder.continue_in(done)
    builder.node = outer
