"""Walking graphs."""

from collections.abc import Callable, Iterable


def reverse_postorder[Node](entry: Node, successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The reachable nodes, each before its successors except along the edges that close a cycle."""
    seen, finished = {entry}, []
    stack = [(entry, list(successors(entry)))]
    while stack:
        node, pending = stack[-1]
        if not pending:
            finished.append(node)
            stack.pop()
        elif (successor := pending.pop()) not in seen:
            seen.add(successor)
            stack.append((successor, list(successors(successor))))
    return finished[::-1]


def postorder[Node](roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The nodes that any root reaches, each after its successors except along the edges that close a cycle."""
    found = reverse_postorder(None, lambda node: roots if node is None else successors(node))
    return [node for node in reversed(found) if node is not None]
