"""A host that runs three scripts: one works, one fails, and one never ends. Run: python examples/embed.py"""

import pinfold

SCRIPTS = {
    "total.py": "sum(int(word) for word in input().split())",
    "mean.py": "def mean(xs):\n    return sum(xs) / len(xs)\n\nmean([])",
    "spin.py": "while True: pass",
}

limits = pinfold.Limits(timeout=0.25, memory="16MiB")
for name, source in SCRIPTS.items():
    try:
        result = pinfold.run(source, name=name, stdin="3 4 5", limits=limits)
    except pinfold.LimitExceeded as error:
        print(f"{name} was stopped by the {error.limit} limit")
    except pinfold.ScriptError as error:
        print(f"{name} failed:\n{error.report()}")
    else:
        print(f"{name} gave {result.value}, for {result.usage.fuel} units of fuel")
