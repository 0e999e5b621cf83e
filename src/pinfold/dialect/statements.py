"""Checks and lowers the dialect's statements."""

import ast
from typing import NamedTuple

from pinfold.dialect.declarations import Declarations, Routine
from pinfold.dialect.expressions import Expressions
from pinfold.dialect.intrinsics import class_named, lower_intrinsic, text_parts
from pinfold.dialect.types import INT, NULL, VOID, WORD, DialectError, Type, Typed
from pinfold.ir.builder import Builder, integer
from pinfold.ir.interface import MOST_MESSAGE_PARTS
from pinfold.ir.ops import Block, Const, Function, Reg, Value
from pinfold.values.kinds import NativeKind
from pinfold.values.word import UNIT

_PASSES_PER_LOOK = 1 << 15  # at the clock, in a paced loop


class _Loop(NamedTuple):
    again: Block
    done: Block


class _Cleanup(NamedTuple):
    body: list[ast.stmt]
    handler: Block | None


def lower_routine(declarations: Declarations, routine: Routine) -> Function:
    return _Statements(declarations, routine).lower()


class _Statements:
    def __init__(self, declarations: Declarations, routine: Routine) -> None:
        self.routine = routine
        self.function = Function(routine.signature, [])
        self.builder = Builder(self.function)
        self.code = Expressions(declarations, routine.module, self.builder, lower_intrinsic)
        self.enclosing: list[_Loop | _Cleanup] = []

    def lower(self) -> Function:
        node = self.routine.node
        stored = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        for name, type_ in self.routine.params.items():
            self.function.params.append(self._declare(node, name, type_, mutable=name in stored))
        self._block(node.body)
        if not self.builder.terminated:
            self.builder.effect("return" if self.routine.result is VOID else "unreachable")
        return self.function

    def _declare(self, node: ast.AST, name: str, type_: Type, mutable: bool = True) -> Reg:
        if type_.kind is None or type_ is NULL:
            raise DialectError(node, f"{name} needs a type")
        reg = Reg(type_.kind, f"v.{name}", mutable)
        self.code.locals[name] = reg, type_.in_register
        return reg

    def _block(self, body: list[ast.stmt]) -> None:
        for node in body:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        code, builder = self.code, self.builder
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                code.lower(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                lowered = [Typed(builder.snapshot(value), type_) for value, type_ in map(code.lower, values)]
                for target, typed in zip(targets, lowered, strict=True):
                    self._assign(target, typed)
            case ast.Assign(targets, value):
                typed = code.lower(value)
                for target in targets:
                    self._assign(target, typed)
            case ast.AnnAssign(ast.Name(name) as target, annotation, initial):
                self._declare(node, name, code.type_of(annotation))
                if initial:
                    self._assign(target, code.lower(initial))
            case ast.AugAssign(ast.Attribute() | ast.Subscript() as target, op, value):
                place = code.place(target)
                typed = code.binary(node, op, code.read(place), code.lower(value))
                builder.store(place.address, place.offset, code.coerce(node, typed, place.type), place.access)
            case ast.AugAssign(target, op, value):
                self._assign(target, code.binary(node, op, code.lower(target), code.lower(value)))
            case ast.If(test, body, orelse):
                self._if(test, body, orelse)
            case ast.While(test, body, []):
                self._while(test, body)
            case ast.For(ast.Name() as target, ast.Call() as iterable, body, []):
                self._for(target, iterable, body)
            case ast.Match(subject, cases):
                self._match(subject, cases)
            case ast.Break() | ast.Continue():
                depth = max(i for i, scope in enumerate(self.enclosing) if isinstance(scope, _Loop))
                loop = self.enclosing[depth]
                assert isinstance(loop, _Loop)
                self._leave(depth, "jump", (), loop.done if isinstance(node, ast.Break) else loop.again)
            case ast.Return(result):
                self._leave(
                    0,
                    "return",
                    (builder.snapshot(code.expect(result, self.routine.result)),) if result else (),
                )
            case ast.Raise(exception, None):
                self._raise(exception)
            case ast.Try(body, handlers, [], []):
                self._try_except(body, handlers)
            case ast.Try(body, [], [], cleanup):
                self._try_finally(body, cleanup)
            case _:
                raise DialectError(node, f"this form of {type(node).__name__} is not in the dialect")

    def _assign(self, target: ast.expr, typed: Typed) -> None:
        code = self.code
        if isinstance(target, ast.Name):
            if target.id not in code.locals:
                self._declare(target, target.id, typed.type)
            reg, type_ = code.locals[target.id]
            self.builder.assign(reg, code.coerce(target, typed, type_))
        elif isinstance(target, ast.Attribute | ast.Subscript) and not (place := code.place(target)).inline:
            self.builder.store(place.address, place.offset, code.coerce(target, typed, place.type), place.access)
        else:
            raise DialectError(target, "this cannot be assigned")

    def _if(self, test: ast.expr, *bodies: list[ast.stmt]) -> None:
        builder = self.builder
        starts, done = (builder.new_block(), builder.new_block()), builder.new_block()
        self.code.condition(test, *starts)
        for builder.block, body in zip(starts, bodies, strict=True):
            self._block(body)
            builder.jump(done)
        builder.block = done

    def _loop_blocks(self) -> tuple[Block, Block, Block]:
        """Start a loop, and return its head, its body and what follows it."""
        done = self.builder.new_block()
        head, inside = (self.function.new_block(done.handler, in_loop=True) for _ in range(2))
        self.builder.jump(head)
        self.builder.block = head
        return head, inside, done

    def _loop_body(self, body: list[ast.stmt], head: Block, done: Block) -> None:
        self.enclosing.append(_Loop(head, done))
        self._block(body)
        self.enclosing.pop()
        self.builder.jump(head)
        self.builder.block = done

    def _while(self, test: ast.expr, body: list[ast.stmt]) -> None:
        head, inside, done = self._loop_blocks()
        self.code.condition(test, inside, done)
        self.builder.block = inside
        self._loop_body(body, head, done)

    def _range(self, node: ast.expr) -> tuple[Value, Value, Value]:
        builder = self.builder
        match node:
            case ast.Call(ast.Name("reversed"), [ast.Call(ast.Name("range"), [_] | [_, _]) as inner]):
                start, stop, one = self._range(inner)
                return builder.primitive("sub", stop, one), builder.primitive("sub", start, one), integer(-1)
            case ast.Call(ast.Name("range"), args):
                bounds = [builder.snapshot(self.code.expect(arg, INT)) for arg in args]
                if len(bounds) == 1:
                    bounds.insert(0, integer(0))
                return bounds[0], bounds[1], bounds[2] if len(bounds) == 3 else integer(1)
        raise DialectError(node, "a loop goes over a range")

    def _for(self, target: ast.Name, iterable: ast.expr, body: list[ast.stmt]) -> None:
        """A step that is not a constant must be positive."""
        builder = self.builder
        match iterable:
            case ast.Call(ast.Name("each"), [source]):
                self._for_each(target, source, body)
                return
            case ast.Call(ast.Name("paced"), [iterable]):
                is_paced = True
            case _:
                is_paced = False
        start, stop, step = self._range(iterable)
        descends = isinstance(step, Const) and isinstance(step.value, int) and step.value < 0
        precedes = "sgt" if descends else "slt"
        counter, pause = builder.variable(NativeKind.INT), builder.variable(NativeKind.INT)
        builder.assign(counter, start)

        def set_pause() -> None:
            ahead = builder.primitive("add", counter, builder.primitive("mul", step, integer(_PASSES_PER_LOOK)))
            builder.assign(pause, builder.select(builder.primitive(precedes, ahead, stop), ahead, stop))

        if is_paced:
            set_pause()
        head, inside, done = self._loop_blocks()
        if is_paced:
            paused, look = (self.function.new_block(done.handler) for _ in range(2))
            builder.branch(builder.primitive(precedes, counter, pause), inside, paused)
            builder.block = paused
            builder.branch(builder.primitive(precedes, counter, stop), look, done)
            builder.block = look
            self.code.call_runtime("limits.check_clock")
            set_pause()
            builder.jump(head)
        else:
            builder.branch(builder.primitive(precedes, counter, stop), inside, done)
        builder.block = inside
        self._assign(target, Typed(counter, INT))
        builder.assign(counter, builder.primitive("add", counter, step))
        self._loop_body(body, head, done)

    def _for_each(self, target: ast.Name, iterable: ast.expr, body: list[ast.stmt]) -> None:
        builder, code = self.builder, self.code
        source = code.call_runtime("iteration.sequence_or_iterator", code.expect(iterable, WORD)).value
        index = builder.variable(NativeKind.INT)
        builder.assign(index, integer(0))
        head, inside, done = self._loop_blocks()
        code.call_runtime("limits.charge", integer(1))
        item = code.call_runtime("iteration.item_at_or_next", source, index)
        builder.branch(builder.primitive("ne", item.value, integer(UNIT)), inside, done)
        builder.block = inside
        self._assign(target, item)
        builder.assign(index, builder.primitive("add", index, integer(1)))
        self._loop_body(body, head, done)

    def _match(self, subject: ast.expr, cases: list[ast.match_case]) -> None:
        builder = self.builder
        value = self.code.expect(subject, INT)
        default = done = builder.new_block()
        starts = [builder.new_block() for _ in cases]
        targets: dict[int, Block] = {}
        for case, start in zip(cases, starts, strict=True):
            for pattern in case.pattern.patterns if isinstance(case.pattern, ast.MatchOr) else [case.pattern]:
                if isinstance(pattern, ast.MatchValue) and not case.guard:
                    targets[int(self.code.constant(pattern.value))] = start
                elif ast.unparse(pattern) == "_" and not case.guard:
                    default = start
                else:
                    raise DialectError(pattern, "a case is an int constant, or _")
        builder.effect("switch", (value,), tuple(targets), default, *targets.values())
        for case, builder.block in zip(cases, starts, strict=True):
            self._block(case.body)
            builder.jump(done)
        builder.block = done

    def _continue_in(self, handler: Block | None) -> None:
        block = self.function.new_block(handler, self.builder.block.in_loop)
        self.builder.jump(block)
        self.builder.block = block

    def _leave(self, depth: int, code: str, args: tuple[Value, ...], *targets: Block) -> None:
        """End with a terminator, after the `finally` bodies that it leaves."""
        enclosing = self.enclosing
        for index in reversed(range(depth, len(enclosing))):
            if isinstance(scope := enclosing[index], _Cleanup):
                self.enclosing = enclosing[:index]
                self._continue_in(scope.handler)
                self._block(scope.body)
        self.enclosing = enclosing
        self.builder.effect(code, args, None, *targets)

    def _raise(self, exception: ast.expr | None) -> None:
        code = self.code
        match exception:
            case None:
                self.builder.effect("fail")
            case ast.Name(name):
                code.call_runtime("exceptions.raise_empty", class_named(code, exception, name).value)
            case ast.Call(ast.Name(name), [message]):
                cls = class_named(code, exception, name).value
                parts = text_parts(code, message)
                if len(parts) > MOST_MESSAGE_PARTS:
                    raise DialectError(message, "this message has too many parts")
                code.call_runtime("exceptions.raise_parts", cls, self.builder.pack(parts), integer(len(parts)))
            case _:
                raise DialectError(exception, "raise a builtin class, with at most a message")

    def _try_except(self, body: list[ast.stmt], handlers: list[ast.ExceptHandler]) -> None:
        builder = self.builder
        dispatch, done = builder.new_block(), builder.new_block()
        self._continue_in(dispatch)
        self._block(body)
        builder.jump(done)
        builder.block = dispatch
        for handler in handlers:
            if not isinstance(handler.type, ast.Name) or handler.name:
                raise DialectError(handler, "name one builtin class; the exception is in context().caught")
            cls = class_named(self.code, handler, handler.type.id).value
            otherwise = builder.fork(self.code.call_runtime("exceptions.take_error", cls).value)
            self._block(handler.body)
            builder.jump(done)
            builder.block = otherwise
        builder.effect("fail")
        builder.block = done

    def _try_finally(self, body: list[ast.stmt], cleanup: list[ast.stmt]) -> None:
        builder = self.builder
        failed, done = builder.new_block(), builder.new_block()
        self.enclosing.append(_Cleanup(cleanup, failed.handler))
        self._continue_in(failed)
        self._block(body)
        self._leave(len(self.enclosing) - 1, "jump", (), done)
        self.enclosing.pop()
        builder.block = failed
        self._block(cleanup)
        builder.effect("fail")
        builder.block = done
