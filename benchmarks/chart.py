"""Draws how pinfold's speed compares with each peer's, on each program."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt

COLOURS = ("#9aa5b1", "#d9480f")
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)

Speedups = Mapping[str, Sequence[float]]  # for each program, over each peer


def draw(suites: Mapping[str, Speedups], peers: Sequence[str], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pinfold", "font.size": 9})
    widths = [len(programs) + 1 for programs in suites.values()]
    figure, panels = plt.subplots(
        1, len(suites), figsize=(10, 3.8), sharey=True, squeeze=False, width_ratios=widths, layout="constrained"
    )
    for panel, (title, programs) in zip(panels[0], suites.items(), strict=True):
        names = sorted(programs, key=lambda name: programs[name][-1])
        for index, (peer, colour) in enumerate(zip(peers, COLOURS, strict=False)):
            ratios = [programs[name][index] for name in names]
            panel.plot(names, ratios, "o", color=colour, label=f"over {peer}")
            panel.axhline(geometric_mean(ratios), color=colour, linewidth=1, linestyle="--")
        panel.axhline(1, color="black", linewidth=0.8)
        panel.set(title=title, yscale="log", xlim=(-1, len(names)))
        panel.set_yticks(TICKS, [f"{tick}×" for tick in TICKS])
        panel.minorticks_off()
        panel.tick_params("x", labelrotation=90, labelsize=7)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0][0].set_ylabel("pinfold's speed, less start-up")
    figure.legend(*panels[0][0].get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
