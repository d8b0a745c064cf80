"""Draws each ratio beside its target."""

from matplotlib.figure import Figure


def draw(results, path):
    """`results` holds (name, ratio, target)."""
    names, ratios, targets = zip(*reversed(results))
    figure = Figure(figsize=(9, 0.8 + 0.3 * len(names)), layout="constrained")
    axes = figure.subplots()
    colours = ["#3572a5" if ratio <= target else "#c0392b" for ratio, target in zip(ratios, targets)]
    axes.barh(names, ratios, color=colours, height=0.6)
    axes.scatter(targets, names, marker="|", s=260, color="black", label="target", zorder=3)
    for place, (ratio, target) in enumerate(zip(ratios, targets)):
        axes.annotate(f"{ratio:.2f}×", (max(ratio, target), place), (6, 0), textcoords="offset points", va="center")
    axes.set_xlabel("Time as a multiple of the baseline")
    axes.set_xlim(0, max(*ratios, *targets) * 1.15)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="center right", edgecolor="grey", borderpad=0.8)
    figure.savefig(path, dpi=110)
