"""Who is in the course, and whose each piece of work is."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from grader.course.attempts import HandedIn, handed_in
from grader.course.folder import SETTINGS, Course
from grader.course.identities import Identity, Mention, identify, platforms_ids
from grader.course.ledger import Ledger, TermLedger
from grader.course.settings import StudentSettings
from grader.course.students import as_typed, find
from grader.errors import UsageError
from grader.platforms import PLATFORMS, platform_of
from grader.platforms.downloads import Student
from grader.platforms.people import squashed
from grader.platforms.platform import Recipients, Sender

USUAL = StudentSettings()


@dataclass(frozen=True, eq=False)
class Person:
    """One student, for the whole term."""

    student: Student  # with an ID that is the same in every lab
    mentions: Identity
    settings: StudentSettings = USUAL
    unmatched: bool = False  # they may be someone else in the list

    @property
    def has_work(self) -> bool:
        return any(mention.lab for mention in self.mentions)

    @property
    def sender(self) -> Sender:
        """For finding their row in a roster."""
        own = [m for m in self.mentions if m.student.name]
        aliases = (a for m in self.mentions for a in m.aliases)
        names = tuple(dict.fromkeys(m.student.name for m in own))
        return Sender(self.student, names, aliases=tuple(dict.fromkeys(aliases)))


@dataclass(frozen=True, eq=False)
class Group:
    """One that course.toml lists."""

    name: str
    members: tuple[Person, ...]


class ClassList:
    def __init__(self, course: Course, term: TermLedger) -> None:
        self.course = course
        self.work = {lab: handed_in(ledger) for lab, ledger in term.labs.items()}
        behind = {
            (lab, id): mentions
            for lab, ledger in term.labs.items()
            for id, mentions in self.mentions_in(ledger)
        }
        for assignment in term.stock:
            for student in (submission.student for submission in assignment.submissions):
                behind[assignment.name, student.id] = [Mention(student, assignment.name)]
        entries = [
            Mention(Student(as_typed(id)), aliases=its.also, is_entry=True)
            for id, its in course.settings.students.items()
        ]
        self.entries = dict(zip(entries, course.settings.students.values(), strict=True))
        sets = course.settings.groups.values()
        typed = {id: Mention(Student(as_typed(id))) for s in sets for g in s.values() for id in g}
        seen = [mention for mentions in behind.values() for mention in mentions]
        platforms = Counter(m.student.platform for m in seen if m.student.platform)
        self.platform = max(platforms, key=platforms.__getitem__, default="")
        self.has_many_labs = len({mention.lab for mention in seen}) > 1

        listed = {*seen, *entries, *typed.values()}
        # A roster's other rows put nobody on the list, but say which IDs belong together.
        rows = sorted({ids for ledger in term.labs.values() for ids in ledger.other_rows})
        links = [Mention(Student(""), aliases=ids) for ids in rows]
        found = identify([*seen, *entries, *typed.values(), *links])
        people = (self.person(its, doubt) for its, doubt in found if not listed.isdisjoint(its))
        self.people = sorted(people, key=lambda person: person.student.id)
        person_of = {mention: person for person in self.people for mention in person.mentions}
        self.owners = {key: tuple(person_of[m] for m in its) for key, its in behind.items()}
        self.groups: dict[tuple[str, str], Group] = {}  # by lab and sender, as owners are
        self.named: dict[tuple[str, str], Group] = {}  # by lab and squashed name
        self.memberships: dict[tuple[str, Person], Group] = {}
        for ledger in term.labs.values():
            self.share_among_groups(ledger, {id: person_of[m] for id, m in typed.items()})
        self.known = platforms_ids(seen)
        self.by_id = {id: person for m, person in person_of.items() for id in m.ids(self.known)}

    def groups_for(self, lab: str) -> Mapping[str, tuple[str, ...]]:
        settings = self.course.settings
        return settings.groups.get(settings.lab(lab).groups, {})

    def mentions_in(self, ledger: Ledger) -> Iterator[tuple[str, list[Mention]]]:
        """For each sender. A group whose members are not on record has none."""
        lab, work = ledger.lab, self.work[ledger.lab]
        groups = set(map(squashed, self.groups_for(lab)))
        unsure = platforms_of_groups(self.course, ledger, work)
        unplaced = [its.student for id, its in work.items() if id not in ledger.recipients]
        unsure |= {name for name, p in PLATFORMS.items() if p.seem_to_be_groups(unplaced)}
        if not groups:
            unsure |= self.platforms_of_renamed(lab)
        for id, student in ((id, its.student) for id, its in work.items()):
            recipients = ledger.recipients.get(id)
            if recipients and recipients.is_group:
                members = recipients.members
                yield id, [Mention(m, lab, ledger.aliases.get(m.id, ()), True) for m in members]
            elif (groups and squashed(student.name or id) in groups) or (
                student.platform in unsure and not recipients and id not in ledger.aliases
            ):
                yield id, []
            else:
                aliases = ledger.aliases.get(id, ())
                yield id, [Mention(student, lab, aliases, no_file=not work[id].attempts)]

    def platforms_of_renamed(self, lab: str) -> set[str]:
        """Where the lab's IDs come under other names than they do in another lab."""
        senders = {name: [w.student for w in work.values()] for name, work in self.work.items()}
        own = senders.pop(lab)
        return {
            name
            for name, platform in PLATFORMS.items()
            if any(platform.are_renamed(own, others) for others in senders.values())
        }

    def person(self, mentions: Identity, in_doubt: bool) -> Person:
        entries = [mention for mention in mentions if mention.is_entry]
        if len(entries) > 1:
            keys = " and ".join(f"students.{entry.student.id}" for entry in entries)
            raise UsageError(f"{self.course.folder / SETTINGS}: {keys} are one student. Join them.")
        seen = [mention for mention in mentions if mention.lab]
        student = best_known(seen or [m for m in mentions if m.typed], self.platform, in_doubt)
        if entries:
            return Person(student, mentions, self.entries[entries[0]])
        vouched = platform_of(self.platform).lasting_ids and any(m.no_file for m in seen)
        usual = vouched or any(self.platform in ("", m.student.platform) for m in seen)
        return Person(student, mentions, USUAL, self.has_many_labs and (in_doubt or not usual))

    def share_among_groups(self, ledger: Ledger, typed: Mapping[str, Person]) -> None:
        """Work that a member hands in, or that is named for the group, is all the members'."""
        lab, listed = ledger.lab, self.groups_for(ledger.lab)
        groups = [Group(n, tuple(dict.fromkeys(typed[id] for id in listed[n]))) for n in listed]
        self.named |= {(lab, squashed(group.name)): group for group in groups if group.members}
        for group, member in ((each, member) for each in groups for member in each.members):
            if (other := self.memberships.setdefault((lab, member), group)) is not group:
                key = f"groups.{self.course.settings.lab(lab).groups}"
                raise UsageError(
                    f"{self.course.folder / SETTINGS}: {key}: {member.student.label} is in both "
                    f"{other.name} and {group.name}."
                )
        for id, work in self.work[lab].items() if groups else ():
            if (recipients := ledger.recipients.get(id)) and recipients.is_group:
                continue  # the platform's own groups come first
            found = [self.memberships.get((lab, person)) for person in self.owners[lab, id]]
            found.append(self.group_named(lab, work.student.name or id))
            if its := next(filter(None, found), None):
                self.groups[lab, id], self.owners[lab, id] = its, its.members

    def partners(self, lab: str, person: Person) -> tuple[Person, ...]:
        """With the person themself."""
        group = self.memberships.get((lab, person))
        return group.members if group else (person,)

    def group_named(self, lab: str, name: str) -> Group | None:
        return self.named.get((lab, squashed(name)))

    def excused_from(self, lab: str, due: datetime | None) -> list[Person]:
        """Those who joined after it was due are too, unless they did it anyway."""
        did = {p for (its, _), people in self.owners.items() if its == lab for p in people}

        def came_later(person: Person) -> bool:
            joined = person.settings.joined
            return bool(joined and due and self.course.local(joined) >= due) and person not in did

        return [p for p in self.people if lab in p.settings.excused or came_later(p)]

    def with_id(self, id: str) -> Person | None:
        found = (self.by_id.get(key) for key in Mention(Student(id)).ids(self.known))
        return next(filter(None, found), None)

    def find(self, asked: str) -> Person | None:
        """By any of their IDs, or by a name that only they have."""
        by_student = {person.student: person for person in self.people}
        found = find(by_student, {}, asked)
        return by_student[found] if found else self.with_id(as_typed(asked))


def best_known(mentions: Identity, platform: str, in_doubt: bool) -> Student:
    def rank(m: Mention) -> tuple[bool, ...]:
        usual, named = m.student.platform == platform, bool(m.student.name)
        return usual, bool(m.lasting_id), m.has_the_downloads_id, named

    best = max(mentions, key=rank)
    student = best.student
    if not best.lab and " " in student.id:  # course.toml has them by name
        return Student(student.id, student.id)
    if platform_of(student.platform).lasting_ids:
        return student
    name = "" if in_doubt else student.name
    return Student(best.lasting_id or name or f"{best.lab}:{student.id}", student.name)


def platforms_of_groups(course: Course, ledger: Ledger, work: Mapping[str, HandedIn]) -> set[str]:
    """Where any name may be a group's: an assignment is for groups or it is not."""
    listed = {squashed(name) for groups in course.settings.groups.values() for name in groups}
    found = {
        its.student.platform
        for id, its in work.items()
        if is_group(its, ledger.recipients.get(id), listed)
    }
    return {platform for platform in found if not platform_of(platform).lasting_ids}


def is_group(work: HandedIn, recipients: Recipients | None, listed: set[str]) -> bool:
    if recipients:
        return recipients.is_group
    if listed and squashed(work.student.name) in listed:
        return True
    return platform_of(work.student.platform).is_named_like_a_group(work.student)
