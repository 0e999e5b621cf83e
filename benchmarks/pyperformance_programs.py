"""Turns pyperformance's pure-Python benchmarks into plain scripts, read from its installed package.

Each loses its harness and the code that writes image files, and gains a few lines that run it and print what it has
computed. Every engine runs the same text.
"""

import ast
from importlib.resources import files

# Scripts cannot import `io`.
STRING_IO = """
class StringIO:
    def __init__(self): self.parts = []
    def write(self, text): self.parts.append(text)
    def getvalue(self): return "".join(self.parts)
"""
CHAOS = """
class Runner:
    metadata = {}
    def bench_func(self, name, function, *arguments): print(function(*arguments))
class Options:
    thickness, width, height, iterations, filename, rng_seed = 0.25, 256, 256, 150000, None, 1234
main(Runner(), Options())
"""
SCIMARK = """
print(bench_SOR(3, 100, 10, Array2D), bench_SparseMatMult(100, 1000, 50000), bench_MonteCarlo(5, 100000))
print(bench_LU(5, 100), bench_FFT(2, 1024, 50))
"""

DRIVERS = {
    "chaos": CHAOS,
    "deltablue": "for _ in range(400): delta_blue(100)\nprint(planner.current_mark)",
    "fannkuch": "print([fannkuch(9) for _ in range(4)])",
    "float": "for _ in range(20): point = benchmark(100000)\nprint(point)",
    "generators": "print([bench_generators(1) for _ in range(25)])",
    "go": "print([versus_cpu() for _ in range(10)])",
    "hexiom": "print(main(250, 25))",
    "nbody": "print(bench_nbody(15, 'sun', 20000))",
    "nqueens": "print([len(list(n_queens(8))) for _ in range(15)])",
    "pidigits": "print([sum(calc_ndigits(2000)) for _ in range(8)])",
    "raytrace": "print(bench_raytrace(5, 100, 100, None))",
    "richards": "print(Richards().run(35))",
    "scimark": SCIMARK,
    "spectral_norm": "print(bench_spectral_norm(15))",
}

# What a function gives in place of its time.
RESULTS = {
    "create_image_chaos": "sum(map(sum, im))",
    "bench_generators": "_",
    "main": "output",
    "bench_nbody": "report_energy()",
    "bench_raytrace": "sum(canvas.bytes)",
    "bench_SOR": "G[1, 1]",
    "SparseCompRow_matmult": "y[0]",
    "bench_MonteCarlo": "MonteCarlo(1000)",
    "bench_LU": "pivot[3]",
    "bench_FFT": "x[7]",
    "bench_spectral_norm": "vBv / vv",
}


class Unharnessed(ast.NodeTransformer):
    def visit_Import(self, node):
        stand_ins = {"import pyperf": "import time as pyperf", "import io": STRING_IO}
        return ast.parse(stand_ins.get(ast.unparse(node), ast.unparse(node))).body

    def visit_Attribute(self, node):
        return ast.Name("StringIO") if ast.unparse(node) == "io.StringIO" else self.generic_visit(node)

    def visit_If(self, node):
        return None if ast.unparse(node.test).startswith("__name__ ==") else self.generic_visit(node)

    def visit_With(self, node):
        return ast.Pass() if ast.unparse(node).startswith("with open(") else self.generic_visit(node)

    def visit_FunctionDef(self, node):
        is_timed = isinstance(node.body[-1], ast.Return)
        if node.name in RESULTS and (is_timed or node.name == "create_image_chaos"):
            node.body[len(node.body) - is_timed :] = ast.parse(f"return {RESULTS[node.name]}").body
        return self.generic_visit(node)


def sources() -> dict[str, str]:
    found = {}
    for name, driver in DRIVERS.items():
        source = (files("pyperformance") / "data-files" / "benchmarks" / f"bm_{name}" / "run_benchmark.py").read_bytes()
        found[name] = f"{ast.unparse(Unharnessed().visit(ast.parse(source)))}\n{driver}\n"
    return found
