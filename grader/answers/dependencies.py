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
        self.own = {i: statements[i] for i in self.order if not statements[i].provided}
        self.imported = {n for s in statements if s.kind == "import" for n in s.binds}
        for i in self.order:
            for name in statements[i].binds | (statements[i].changes - self.imported):
                self.makers[name].append(i)

    def making(
        self, names: Iterable[str], replaced: Collection[str] = (), *, data_work: bool = True
    ) -> set[int]:
        """The statements that bind or change these names, but for the `replaced` functions."""
        found = {i for name in names if name not in replaced for i in self.makers.get(name, ())}
        return found if data_work else {i for i in found if not is_data_work(self.statements[i])}

    def used_by(self, chosen: Iterable[int]) -> list[str]:
        return [name for i in chosen for name in self.statements[i].uses]

    def reach(
        self, names: Iterable[str], replaced: Collection[str] = (), *, data_work: bool = True
    ) -> set[str]:
        """These names and all that they use, but for what only the `replaced` functions use."""
        return closure(
            names, lambda name: self.used_by(self.making([name], replaced, data_work=data_work))
        )

    def needed(self, name: str, replaced: Collection[str] = ()) -> set[int]:
        """What makes the answer and the names that it uses, and what may change its variables."""
        reached = self.reach([name], replaced) - set(replaced)
        making = self.making(reached)
        # The student's variables, and the functions that bind or change one.
        variables = {
            n
            for s in (self.own[i] for i in making & self.own.keys())
            if s.kind == "other" or len(s.binds) > 1 or s.changes & reached
            for n in (s.binds & reached if s.kind == "other" else s.binds) - {name}
            if s.kind != "import"
        }
        functions = {n for s in self.own.values() if s.kind == "definition" for n in s.binds}
        touching = {
            i
            for i, s in self.own.items()
            if variables and s.kind == "other" and (s.uses & functions or s.changes - self.imported)
            if variables & (used := self.reach(s.uses, replaced)) and name not in used
        }
        opaque = {i for i, s in self.own.items() if is_opaque(s) or reached & BY_NAME}
        return making | self.with_makers(touching | opaque, replaced)

    def scratch(self, name: str, replaced: Collection[str] = ()) -> set[int]:
        """The student's other statements, but for those that surely cannot matter."""
        needed = self.needed(name, replaced)
        theirs = set[str]().union(*(s.binds for s in self.own.values() if s.kind != "import"))
        packages = {m.partition(".")[0] for i in needed for m in self.statements[i].modules}

        def may_matter(s: Statement) -> bool:
            if s.kind == "import":  # it may load a part of a package that the answer has
                return any(m.count(".") and m.partition(".")[0] in packages for m in s.modules)
            if s.kind == "other":  # unless it only tries the answer out
                return s.uses & theirs != {name}
            return s.kind == "definition" and not s.source.startswith("def ")

        others = {i for i, statement in self.own.items() if may_matter(statement)}
        return self.with_makers(others, replaced) - needed

    def with_makers(self, chosen: set[int], replaced: Collection[str]) -> set[int]:
        """With all that these statements need, short of the lab's work on the data."""
        reached = self.reach(self.used_by(chosen), replaced, data_work=False)
        return chosen | self.making(reached, replaced, data_work=False)

    def code(self, name: str, others: Collection[str]) -> str:
        """The answer as last bound, with the student's own helpers and imports."""
        statements = list(self.own.values())
        # A definition wins over a later value, as it does in the replay.
        ranked = sorted(statements, key=lambda s: s.kind == "definition" or "lambda" in s.source)
        latest = {bound: s for s in ranked for bound in s.binds}
        names = closure([name], lambda n: latest[n].uses - set(others) if n in latest else ())
        chosen = {latest[n] for n in names if n in latest}
        return "\n\n".join(dict.fromkeys(s.source.strip() for s in statements if s in chosen))
