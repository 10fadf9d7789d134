"""Which statements an answer needs, going by the names that they bind, use and change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from grader.answers.statements import Statement
from grader.runtime.scopes import closure

BY_NAME = frozenset({"eval", "exec", "globals"})  # with these, code can use or bind any name


def is_opaque(statement: Statement) -> bool:
    """Whether it may bind names that cannot be seen in it."""
    starred = any(module.endswith("*") for module in statement.modules)
    return starred or (statement.kind == "other" and bool(statement.uses & BY_NAME))


def is_data_work(statement: Statement) -> bool:
    """A provided cell's work, which is slow, and so is run only for an answer that needs it."""
    return statement.provided and statement.kind == "other"


class Dependencies:
    """Statements are known by their position. `order` lists those that ran, in turn."""

    def __init__(self, statements: Sequence[Statement], order: Iterable[int]) -> None:
        self.statements, self.order = statements, list(order)
        self.makers: dict[str, list[int]] = defaultdict(list)
        imported = {n for s in statements if s.kind == "import" for n in s.binds}
        for i in self.order:
            for name in statements[i].binds | (statements[i].changes - imported):
                self.makers[name].append(i)

    def reach(self, names: Iterable[str], replaced: Collection[str] = ()) -> set[str]:
        """These names and all that they use, but for what only the `replaced` functions use."""

        def uses(name: str) -> list[str]:
            makers = () if name in replaced else self.makers.get(name, ())
            return [used for i in makers for used in self.statements[i].uses]

        return closure(names, uses)

    def calls(self, i: int, name: str) -> bool:
        """Whether a statement puts the answer to use, and so is no part of making it."""
        statement = self.statements[i]
        return statement.kind == "other" and name in self.reach(statement.uses)

    def needed(self, name: str, replaced: Collection[str] = ()) -> set[int]:
        """What makes the answer and the names that it uses, and what else touches its variables."""
        statements = self.statements
        own = [i for i in self.order if not statements[i].provided]
        reached = self.reach([name], replaced) - set(replaced)
        making = {i for n in reached for i in self.makers.get(n, ())}
        # The student's variables, and the functions that bind or change one.
        variables = {
            n
            for s in (statements[i] for i in making.intersection(own))
            if s.kind == "other" or len(s.binds) > 1 or s.changes & reached
            for n in (s.binds & reached if s.kind == "other" else s.binds) - {name}
            if s.kind != "import"
        }
        touching = {
            i
            for i in own
            if statements[i].kind == "other"
            and variables
            and variables & (used := self.reach(statements[i].uses, replaced))
            and name not in used
        }
        opaque = {i for i in own if is_opaque(statements[i]) or reached & BY_NAME}
        return making | self.with_makers(touching | opaque, replaced)

    def scratch(self, name: str, replaced: Collection[str] = ()) -> set[int]:
        """The student's other statements, which may matter in ways that no name shows."""
        others = {
            i
            for i in self.order
            if self.statements[i].kind == "other"
            and not (self.statements[i].provided or self.calls(i, name))
        }
        return self.with_makers(others, replaced) - self.needed(name, replaced)

    def with_makers(self, chosen: set[int], replaced: Collection[str]) -> set[int]:
        def uses(name: str) -> list[str]:
            return [used for i in makers(name) for used in self.statements[i].uses]

        def makers(name: str) -> list[int]:
            found = () if name in replaced else self.makers.get(name, ())
            return [i for i in found if not is_data_work(self.statements[i])]

        reached = closure((used for i in chosen for used in self.statements[i].uses), uses)
        return chosen.union(*map(makers, reached))

    def code(self, name: str, others: Collection[str]) -> str:
        """The answer as last bound, with the student's own helpers and imports."""
        statements = [self.statements[i] for i in self.order if not self.statements[i].provided]
        # A definition wins over a later value, as it does in the replay.
        ranked = sorted(statements, key=lambda s: s.kind == "definition" or "lambda" in s.source)
        latest = {bound: s for s in ranked for bound in s.binds}
        names = closure([name], lambda n: latest[n].uses - set(others) if n in latest else ())
        chosen = {latest[n] for n in names if n in latest}
        return "\n\n".join(dict.fromkeys(s.source.strip() for s in statements if s in chosen))
