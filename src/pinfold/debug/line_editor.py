"""The debugger's prompt on a terminal, with history and completion."""

import re
from collections.abc import Callable, Iterator
from typing import override

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_input
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle


class _Words(Completer):
    def __init__(self, complete: Callable[[str], list[str]]) -> None:
        self._complete = complete

    @override
    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = re.split(r"\W", document.text_before_cursor)[-1]
        for word in self._complete(document.text_before_cursor.removesuffix(typed)):
            if word.startswith(typed) and word.isidentifier():
                yield Completion(word, -len(typed))


def line_editor(prompt: str, complete: Callable[[str], list[str]]) -> Callable[[], str]:
    """`complete` gives the words that may follow some text. The history stays in memory, as it may hold secrets."""
    output = create_output()
    if isinstance(output, Vt100_Output):
        output.enable_cpr = False  # Only a menu needs the cursor's position, and not every terminal would give it.
    session = PromptSession[str](
        prompt,
        completer=_Words(complete),
        complete_style=CompleteStyle.READLINE_LIKE,
        complete_while_typing=False,
        input=create_input(always_prefer_tty=True),
        output=output,
    )
    return session.prompt
