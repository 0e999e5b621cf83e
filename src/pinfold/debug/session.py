"""The debugger's commands."""

import ast
import difflib
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from pinfold.debug.evaluation import Answer, EvaluationError, evaluate, names_in_sight, parse_script
from pinfold.debug.lines import Line, Role, numbered, printable, shortened
from pinfold.debug.report import failing_expression, outline, script_report, value_lines, visible_locals
from pinfold.debug.stand_ins import ScriptObject, is_definition
from pinfold.debug.terminal import show
from pinfold.errors import Frame, ScriptError
from pinfold.syntax.source import split_lines

_LISTED_LINES = 11
_MOST_VALUES = 1000


class Request(Enum):
    """What ends a session."""

    QUIT = auto()
    CONTINUE = auto()
    RESTART = auto()
    RELOAD = auto()


class Scene(NamedTuple):
    """What there is to look at. With no error, the script is at a breakpoint or, with no frames, has finished."""

    source: str
    frames: tuple[Frame, ...]
    globals: Mapping[str, Any]
    error: ScriptError | None = None

    @staticmethod
    def of(error: ScriptError) -> Scene:
        return Scene(error.source, error.frames, error.globals, error)


class Mistake(Exception):
    """A command that cannot be carried out. Its message is one line."""


class Command(NamedTuple):
    names: list[str]
    argument: str
    action: Callable[[Session, str], Iterable[Line] | Request]


_COMMANDS: dict[str, Command] = {}


def _command[F: Callable[[Session, str], Iterable[Line] | Request]](names: str, argument: str = "") -> Callable[[F], F]:
    """The method's docstring is the command's help."""

    def register(action: F) -> F:
        _COMMANDS.update(dict.fromkeys(names.split(), Command(names.split(), argument, action)))
        return action

    return register


def _numbers(argument: str, usage: str, most: int = 1) -> list[int]:
    words = argument.replace(",", " ").split()
    if len(words) > most or not all(re.fullmatch(r"-?[0-9]{1,9}", word) for word in words):
        raise Mistake(f"usage: {usage}")
    return list(map(int, words))


class Session:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.lines = split_lines(scene.source.rstrip())
        self.frames = scene.frames
        self.index = len(self.frames) - 1
        self.next_listed: int | None = None
        self.last_command = ""

    @cached_property
    def script(self) -> ast.Module:
        return parse_script(self.scene.source)

    def _require_frames(self) -> None:
        if not self.frames:
            raise Mistake("there are no frames")

    @property
    def frame(self) -> Frame:
        self._require_frames()
        return self.frames[self.index]

    def converse(self, read: Callable[[], str]) -> Request:
        while True:
            try:
                outcome = self._obey(read().strip())
                if isinstance(outcome, Request):
                    return outcome
                show(list(outcome), sys.stdout)
            except EOFError:
                return Request.QUIT
            except KeyboardInterrupt:
                self.complain("interrupted; quit leaves the debugger")
            except (Mistake, EvaluationError) as mistake:
                self.complain(str(mistake))

    def complain(self, message: str) -> None:
        show([Line(f"*** {shortened(message, 300)}", Role.PROBLEM)], sys.stdout)

    def _obey(self, text: str) -> Iterable[Line] | Request:
        """As in pdb, an empty line repeats the last command, and what is no command is an expression."""
        text = text or self.last_command
        if not text or text.startswith("#"):
            return ()
        word, argument = [*text.split(maxsplit=1), ""][:2]
        self.last_command = "list" if word in ("l", "list") else text
        if word in _COMMANDS:
            if argument and not _COMMANDS[word].argument:
                raise Mistake(f"{word} takes no argument; to see a value, use p EXPR")
            return _COMMANDS[word].action(self, argument)
        if word.isidentifier() and word not in self._names() and re.fullmatch(r"[\w ./-]*", argument):
            close = difflib.get_close_matches(word, _COMMANDS, 1)
            advice = f"did you mean {close[0]}?" if close else "help lists the commands"
            raise Mistake(f"unknown command {word!r}; {advice}")
        return self.print(text.removeprefix("!"))

    def _names(self) -> dict[str, Any]:
        return {**self.scene.globals, **names_in_sight(self.frame if self.frames else None)}

    def completions(self, before: str) -> list[str]:
        """The words that may follow this text."""
        names = self._names()
        if path := re.search(r"([\w.]*)\.$", before):
            for name in path[1].split("."):
                owner = names.get(name)
                names = owner.fields if isinstance(owner, ScriptObject) else {}
            return sorted(names)
        commands = [command.names[0] for command in _COMMANDS.values()] if before.strip() in ("", "help") else []
        return sorted({*commands, *names})

    def _heading(self, index: int) -> Line:
        frame, mark = self.frames[index], "> " if index == self.index else "  "
        return Line(printable(f"{frame.file}:{frame.line} in {frame.function}"), Role.PLACE, f"{mark}#{index} ")

    def _go_to(self, index: int) -> Iterator[Line]:
        self.index, self.next_listed = index, None
        yield from self.here()

    def here(self) -> Iterator[Line]:
        frame = self.frame
        yield self._heading(self.index)
        yield from failing_expression(frame, self.lines)

    def _function(self) -> ast.FunctionDef | None:
        frame = self.frame
        nodes = (node for node in ast.walk(self.script) if isinstance(node, ast.FunctionDef))
        around = [n for n in nodes if n.name == frame.function and n.lineno <= frame.line <= (n.end_lineno or 0)]
        return around[-1] if around else None

    def _listing(self, first: int, last: int) -> Iterator[Line]:
        current, numbers = self.frame.line if self.frames else 0, range(max(first, 1), min(last, len(self.lines)) + 1)
        self.next_listed = max(numbers.stop, numbers.start)
        yield from (numbered(number, self.lines[number - 1], "->" * (number == current)) for number in numbers)
        if not numbers:
            yield Line("[end of file]", Role.ASIDE)

    def _evaluate(self, text: str) -> Iterator[Answer]:
        if not text.strip():
            raise Mistake("give an expression")
        answer = evaluate(text, self.script, self.scene.globals, self.frame if self.frames else None)
        show([Line(printable(line, "\t")) for line in answer.output.splitlines()], sys.stdout)
        yield answer

    @_command("bt where w", "[all]")
    def backtrace(self, argument: str) -> Iterator[Line]:
        """Show the calls, outermost first. Recursion is folded, unless you ask for all."""
        if argument not in ("", "all"):
            raise Mistake("usage: bt [all]")
        self._require_frames()
        for entry in range(len(self.frames)) if argument else outline(self.frames, self.index):
            if isinstance(entry, Line):
                yield entry
            else:
                yield self._heading(entry)
                yield Line(shortened(self.frames[entry].source_line.strip(), 160), Role.CODE, "      ")

    @_command("up u", "[COUNT]")
    def up(self, argument: str) -> Iterator[Line]:
        """Move to the caller's frame."""
        (count,) = _numbers(argument, "up [COUNT]") or [1]
        if self.index == 0:
            raise Mistake("this is the outermost frame")
        return self._go_to(0 if count < 0 else max(self.index - count, 0))

    @_command("down d", "[COUNT]")
    def down(self, argument: str) -> Iterator[Line]:
        """Move to the frame that this one called."""
        (count,), last = _numbers(argument, "down [COUNT]") or [1], len(self.frames) - 1
        if self.frames and self.index == last:
            raise Mistake("this is the innermost frame")
        return self._go_to(last if count < 0 else min(self.index + count, last))

    @_command("frame f", "[NUMBER]")
    def choose_frame(self, argument: str) -> Iterator[Line]:
        """Show this frame and the values in its failing expression, or move to another."""
        (index,) = _numbers(argument, "frame [NUMBER]") or [self.index]
        if self.frames and not 0 <= index < len(self.frames):
            raise Mistake(f"there is no frame {index}; they run from 0 to {len(self.frames) - 1}")
        return self._go_to(index)

    @_command("locals")
    def show_locals(self, _: str) -> Iterable[Line]:
        """Show this frame's variables."""
        return [*value_lines(visible_locals(self.frame), "", _MOST_VALUES)] or [Line("no locals", Role.ASIDE)]

    @_command("args a")
    def show_arguments(self, _: str) -> Iterable[Line]:
        """Show this frame's parameters."""
        function, values = self._function(), self.frame.locals
        names = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)} if function else set()
        shown = {name: value for name, value in values.items() if name in names}
        return [*value_lines(shown, "", _MOST_VALUES)] or [Line("no parameters", Role.ASIDE)]

    @_command("globals")
    def show_globals(self, _: str) -> Iterable[Line]:
        """Show the script's globals, other than its functions and classes."""
        shown = {name: value for name, value in self.scene.globals.items() if not is_definition(value)}
        return [*value_lines(shown, "", _MOST_VALUES)] or [Line("no globals", Role.ASIDE)]

    @_command("list l", "[FIRST [LAST]]")
    def list_source(self, argument: str) -> Iterator[Line]:
        """Show the source around this line, or around another. Repeat it to go on."""
        match _numbers(argument.removeprefix("."), "list [FIRST [LAST]]", most=2):
            case [first, last]:
                return self._listing(first, last if last >= first else first + last)
            case [middle]:
                first = middle - _LISTED_LINES // 2
            case _:
                middle = self.frame.line if self.frames else 1
                first = (not argument and self.next_listed) or middle - _LISTED_LINES // 2
        return self._listing(first, max(first, 1) + _LISTED_LINES - 1)

    @_command("longlist ll")
    def list_function(self, _: str) -> Iterator[Line]:
        """Show the source of this frame's function."""
        function = self._function()
        return self._listing(*((function.lineno, function.end_lineno or 0) if function else (1, len(self.lines))))

    @_command("p pp print", "EXPR")
    def print(self, argument: str) -> Iterator[Line]:
        """Evaluate an expression in a sandbox, on copies of this frame's values."""
        return (Line(printable(answer.text, "\n"), Role.CODE) for answer in self._evaluate(argument))

    @_command("type whatis", "EXPR")
    def print_type(self, argument: str) -> Iterator[Line]:
        """Show the type of an expression's value."""
        return (Line(shortened(answer.type_name)) for answer in self._evaluate(argument))

    @_command("exceptions", "[NUMBER]")
    def choose_exception(self, argument: str) -> Iterator[Line]:
        """List the chain of exceptions, or move to the frames of one."""
        chain = [*reversed(error.causes), error] if (error := self.scene.error) else []
        match _numbers(argument, "exceptions [NUMBER]"):
            case [] if chain:
                for number, link in enumerate(chain):
                    mark = "> " if link.frames is self.frames else "  "
                    yield Line(shortened(f"{link.type_name}: {link.message}", 160), margin=f"{mark}{number} ")
            case [number] if 0 <= number < len(chain):
                self.frames = chain[number].frames
                yield from self._go_to(len(self.frames) - 1)
            case _:
                raise Mistake("there is no such exception")

    @_command("report")
    def show_report(self, _: str) -> Iterator[Line]:
        """Show the crash report again."""
        if not self.scene.error:
            raise Mistake("nothing has failed")
        return script_report(self.scene.error)

    @_command("continue c cont")
    def go_on(self, _: str) -> Request:
        """Go on from a breakpoint."""
        if self.scene.error or not self.frames:
            raise Mistake("the script has ended, so it cannot continue")
        return Request.CONTINUE

    @_command("restart run")
    def restart(self, _: str) -> Request:
        """Run the same code again, on the same input."""
        return Request.RESTART

    @_command("reload")
    def reload(self, _: str) -> Request:
        """Compile the file as it is now, and run it on the same input."""
        return Request.RELOAD

    @_command("help h ?", "[COMMAND]")
    def show_help(self, argument: str) -> Iterator[Line]:
        """List the commands."""
        if argument and argument not in _COMMANDS:
            raise Mistake(f"unknown command {argument!r}; help lists the commands")
        for name, command in _COMMANDS.items():
            if name == (argument or command.names[0]):
                usage, others = f"{command.names[0]} {command.argument}", ", ".join(command.names[1:])
                yield Line(command.action.__doc__ or "", margin=f"{usage:22}", note=f" ({others})" * bool(others))

    @_command("quit q exit")
    def quit(self, _: str) -> Request:
        """Leave the debugger. At a breakpoint, this ends the script."""
        return Request.QUIT
