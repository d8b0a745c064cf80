"""Laws 2 and 3: which formulas a step must compute, and which it may.

The twin shows what Calc computes. It has no spills, so the model adds what their resizing may compute.
"""

from collections import Counter

from formulas import SPILLS, WITHOUT_PYTHON
from model import Violation
from views import ERROR

# The extension edits the sheet for these: it resizes, rewrites or formats them.
EDITED = (*SPILLS, "logical")


def new_numbers(before, after, cells):
    """Those of `cells` whose random number wasn't anywhere before."""
    old = set(before.values.values())
    return [cell for cell in cells if after.values.get(cell) not in old]


def computed_by_calc(before, after):
    drawing = [cell for cell, formula in after.twin.formulas.items() if formula.kind not in ("sum", "array")]
    return new_numbers(before.twin, after.twin, drawing)


def open_tags(before, after, effect, doubts):
    """The tags of the formulas that may have been computed any number of times."""
    formulas = [item for model in (before, after) for item in model.twin.formulas.items()]
    if effect.computes_anything:
        return {formula.tag for _, formula in formulas}
    computed = {after.twin.formulas[cell].tag for cell in computed_by_calc(before, after)}
    copies = Counter(formula.tag for formula in after.twin.formulas.values())

    def is_disturbed(cell, formula):
        """Whether the extension had a reason to enter it again."""
        return formula.kind in EDITED and (
            effect.moves_cells
            or formula.tag in computed
            or cell in before.blocked
            or before.areas.get(cell) != after.areas.get(cell)
            or before.twin.formulas.get(cell) != after.twin.formulas.get(cell)
            or (effect.formatted is not None and effect.formatted.meets(formula.reach(cell)))
        )

    def runs_when_entered(formula):
        return (
            effect.is_undo
            or formula.passing != "plain"
            or (formula.kind == "pair" and copies[formula.tag] > 1)
            or formula.tag not in doubts.tags_run_since_opening
        )

    disturbed = [(cell, formula) for cell, formula in formulas if is_disturbed(cell, formula)]
    tags = {formula.tag for _, formula in disturbed if runs_when_entered(formula)}
    for _, formula in formulas:
        if (
            formula.passing == "volatile"
            or formula.source is None
            or (effect.moves_cells and formula.tag in computed)
            or (effect.moves_cells and (formula.kind == "range" or formula.passing == "typed"))  # for its address
        ):
            tags.add(formula.tag)
    # These hold no tag, so Calc may group them with a neighbour, and compute the group when a member goes.
    for cell, formula in before.twin.formulas.items():
        below = before.twin.formulas.get(cell._replace(row=cell.row + 1))
        if formula.kind in ("range", "named") and below and below.kind == formula.kind and below.tag != formula.tag:
            tags |= {formula.tag, below.tag}
    changed = {formula.reach(cell) for cell, formula in disturbed}
    while True:
        changed |= {formula.reach(cell) for cell, formula in formulas if formula.tag in tags}
        readers = {f.tag for _, f in formulas if f.tag not in tags and any(map(f.source.meets, changed))}
        if not readers:
            break
        tags |= readers
    if doubts.has_lost_objects:  # each is made again when it is next used
        tags |= {formula.tag for _, formula in formulas if formula.kind == "object"}
    return tags


def check_computing(before, after, runs, effect, allowed, has_reopened):
    """`runs` are those since `before`, and `allowed` the tags that have no limit."""
    formulas = after.twin.formulas
    computed = computed_by_calc(before, after)
    limits = Counter(formulas[cell].tag for cell in computed)
    # Calc groups a filled column's plain formulas, and may compute more of a group than an edit reached. Spills leave
    # and join such groups as they change size, so the twin's groups are other ones.
    spilling = Counter(formula.tag for formula in formulas.values() if formula.kind in SPILLS)
    for tag in spilling.keys() & limits.keys():
        limits[tag] = spilling[tag] * (1 + effect.early_edits)
    # It also groups the arrays that it loads, and computes the first of a group when another of them is cleared.
    for cell, formula in formulas.items() if has_reopened else ():
        if spilling[formula.tag] > 1 and limits[formula.tag] and before.areas.get(cell) != after.areas.get(cell):
            limits[formula.tag] += 1
    known = {formula.tag: (cell, formula) for model in (before, after) for cell, formula in model.twin.formulas.items()}
    witnesses = [cell for cell, formula in formulas.items() if formula.kind == "witness"]
    counts = Counter(run.tag for run in runs)
    counts.update(formulas[cell].tag for cell in new_numbers(before.subject, after.subject, witnesses))
    for tag, count in counts.items():
        if tag not in allowed and count > limits[tag] * effect.edits:
            cell, formula = known.get(tag, ("a deleted cell", None))
            spelled = formula.for_subject() if formula else f"tag {tag}"
            law, what = (2, "run again") if limits[tag] else (3, "computed untouched")
            raise Violation(law, what, f"{cell}, {spelled}, ran {count} times where Calc computes {limits[tag]}", tag)
    # An error in an argument spares the call, and handles of ranges and names log no runs.
    due = Counter(
        formulas[cell].tag
        for cell in set(computed) & _out_of_date(formulas, effect)
        if after.subject.values[cell] is not ERROR
        and formulas[cell].source
        and formulas[cell].kind not in ("range", "named")
    )
    for tag, count in due.items():
        if counts[tag] < count:
            cell, formula = known[tag]
            detail = f"{cell}, {formula.for_subject()}, ran {counts[tag]} times where Calc computes {count}"
            raise Violation(3 if formula.kind in WITHOUT_PYTHON else 2, "not computed", detail, tag)


def _out_of_date(formulas, effect):
    """The twin may compute more than these: Calc computes a filled column when it is split, but arrays form none."""
    if effect.is_recalculation:
        return set(formulas)
    found = set(effect.typed)
    for cell, formula in sorted(formulas.items(), key=lambda item: item[0].column):
        if formula.source and any(formula.source.meets(each.area()) for each in found):
            found.add(cell)
    return found
