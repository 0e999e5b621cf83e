"""How values move through a builtin: the small language of the `flow` argument of `@builtin`.

A flow is Python statements, separated by semicolons, in which each parameter stands for its type. One
that was left out is the empty type. `return` gives the result's type; without it the annotation does,
and a `Word` or a container is unknown. Any parameter that the flow does not mention escapes.

A flow is a promise, and a wrong one breaks memory safety. It must account for everything that the
builtin stores, returns, calls, iterates, compares, hashes or prints. When in doubt, give no flow.

| form | meaning |
|---|---|
| `int`, `float`, `bool`, `str`, `bytes`, `None`, `any`, `a \\| b` | those types |
| `size` | an int from 0 to the largest possible length |
| `ints(low, high)` | an int between two literals |
| `items(x)`, `next(x)` | iterates over `x`, or advances it: what it yields. For `Rest`, the arguments |
| `keys(x)`, `values(x)` | reads `x` as a mapping |
| `put(x, item)`, `put(x, key, value)` | stores into a list, set or dict; hashing and comparing are implied |
| `list(t)`, `set(t)`, `frozenset(t)`, `dict(k, v)`, `tuple_of(t)` | a new container, of exactly that class |
| `tuple(a, b)` | a tuple with just these parts |
| `iterator(t)` | an iterator or a view, through which items can only be read |
| `call(f, a, b)` | calls `f`: what it returns |
| `keyed(f, a)` | the same, but `a` itself if `f` is None or left out |
| `compare(a, b)` | hashes them, or applies comparison operators to them |
| `show(x)` | takes the text or the hash of `x`, and of all that it holds |
| `test(x)` | takes its truth or its length |
| `ignore(x)` | runs no script code on `x`, and keeps nothing of it |
"""
