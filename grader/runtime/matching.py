"""Whether an outcome is the expected one, or the one that a known mistake gives."""

import math
import re
from dataclasses import dataclass, replace

from grader.runtime.probes import Outcome, Probe
from grader.runtime.values import NOISE, Plain, difference, leaves

# By Chernoff's bound a right sampler's tally is this surprising with probability at most
# 2 exp(-32) = 2.5e-14. That leaves room for ten million looks before one in a million.
SURPRISE_LIMIT = 32
UNSURE = "There may be more than one mistake. This one would explain the result above: "


@dataclass(frozen=True)
class Mistake:
    name: str
    diagnosis: str
    fails: list[int]  # the probes that it gets wrong
    outcomes: list[Outcome]  # what it does on the first few of them


def surprise(tally: list[int], probabilities: list[float]) -> float:
    """The largest n KL(observed share, probability) over the cells of one tally."""
    total = sum(tally)

    def term(count: int, p: float) -> float:
        return 0 if count == 0 else count * math.log(count / total / p) if p > 0 else math.inf

    cells = zip(tally, probabilities, strict=True)
    return max(term(c, p) + term(total - c, 1 - p) for c, p in cells) if total else math.inf


def is_tally(value: Plain, like: Plain) -> bool:
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        return False
    counts = all(type(cell) is int and 0 <= cell < 1e9 for row in value for cell in row)
    return counts and list(map(len, value)) == list(map(len, like))


def passes(probe: Probe, outcome: Outcome) -> bool:
    if outcome.error or outcome.changed or outcome.shared or outcome.unsteady:
        return False
    if not probe.random:
        return not difference(probe.expected, outcome.value, probe.rtol, probe.atol)
    return is_tally(outcome.value, probe.expected) and all(
        surprise(*row) < SURPRISE_LIMIT for row in zip(outcome.value, probe.expected, strict=True)
    )


def distance(probe: Probe, a: Outcome, b: Outcome) -> float:
    """0 for equal outcomes, under 1 for tallies that one sampler could give, else 1 or more."""
    if len({(o.error, gist(o), tuple(o.changed), o.shared, o.unsteady) for o in (a, b)}) > 1:
        return 1
    if not (probe.random and all(is_tally(o.value, probe.expected) for o in (a, b))):
        return 1 if difference(a.value, b.value, probe.rtol, max(probe.atol, NOISE)) else 0
    if not math.isclose(sum(map(sum, a.value)), sum(map(sum, b.value)), rel_tol=0.05):
        return 1  # a handful of draws would fit anything
    worst = 0.0
    for left, right in zip(a.value, b.value, strict=True):
        if total := sum(left + right):
            pooled = [(x + y) / total for x, y in zip(left, right, strict=True)]
            worst = max(worst, surprise(left, pooled) + surprise(right, pooled))
    return 2 * worst / SURPRISE_LIMIT


def gist(outcome: Outcome) -> str:
    """The first words of an error whose type says little, without any names or numbers."""
    if outcome.error not in ("TypeError", "ValueError", "AttributeError", "RuntimeError"):
        return ""
    message = outcome.detail.partition("\n")[0].removeprefix(f"{outcome.error}: ")
    return " ".join(re.findall(r"[a-z]{2,}", re.sub(r"'.*?'|\".*?\"|\S*\(.*?\)", "", message))[:3])


def is_telling(outcome: Outcome) -> bool:
    """Whether two different mistakes would hardly give this value by chance."""
    found = leaves(outcome.value)
    fractions = (x for x in found if isinstance(x, float) and math.isfinite(x) and x % 0.5)
    return any(fractions) or len(set(map(repr, found))) > 2


def recognise(
    mistakes: list[Mistake], probes: list[Probe], outcomes: list[Outcome], fails: list[int]
) -> Mistake | None:
    """The mistake that best explains the first failure, whether or not it is the only one."""
    first, ranked = fails[0], []
    for mistake in mistakes:
        known = dict(zip(mistake.fails, mistake.outcomes, strict=False))
        if first not in known or distance(probes[first], outcomes[first], known[first]) >= 1:
            continue
        gaps = {
            i: distance(probes[i], outcomes[i], o) for i, o in known.items() if i < len(outcomes)
        }
        agreed = [outcomes[i] for i, gap in gaps.items() if gap < 1]
        misfit, telling = len(set(mistake.fails) ^ set(fails)), sum(map(is_telling, agreed))
        covered = all(i in fails for i in mistake.fails if i < len(outcomes))
        explains = covered and len(agreed) == len(gaps)
        if outcomes[first].error or outcomes[first].changed:  # which says little by itself
            fits = explains
        else:
            fits = covered or probes[first].random or (telling > 0 and mistake.fails[0] == first)
        if fits:
            sure = (covered and telling > 1) or (explains and (len(agreed) > 1 or not misfit))
            # Many mistakes give one small number alike, but few give the same words.
            worded = any(isinstance(leaf, str) for leaf in leaves(outcomes[first].value))
            if sure or len(agreed) > 1 or worded or probes[first].random:
                said = mistake if sure else replace(mistake, diagnosis=UNSURE + mistake.diagnosis)
                ranked.append(((len(gaps) - len(agreed), misfit, sum(gaps.values())), said))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None
