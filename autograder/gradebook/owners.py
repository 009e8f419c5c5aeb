"""Works out whose work a folder or a download holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from autograder.gradebook.models import Attempt, Person, Posting
from autograder.gradebook.tables import words_of
from autograder.intake.hand_in import HandIn


def owners_of(hand_ins: list[HandIn], posting: Posting) -> dict[str, Person]:
    """By id, or else by the name in an LMS's download. The rest are added, off the roster."""
    known = {person.username: person for person in Person.objects.all()}
    wanted = {hand_in.student for hand_in in hand_ins}
    roster = [person for person in known.values() if person.is_active]
    spare = {it.username.casefold(): it for it in roster if it.username not in wanted}
    for student in wanted - known.keys():
        if match := spare.pop(student.casefold(), None):
            known[student] = match

    # Someone who has handed in work here must not have it displaced by a namesake's.
    uploaded = Attempt.objects.filter(posting=posting, is_from_staff=False)
    free = {it.id for it in spare.values()} - set(uploaded.values_list("student", flat=True))
    for student, person in _by_name(hand_ins, roster):
        if person.id in free and not person.is_staff:
            known.setdefault(student, person)

    new = [
        Person(username=it.student, name=it.origin.name if it.origin else "", password="!")
        for it in hand_ins
        if it.student not in known
    ]
    return known | {person.username: person for person in Person.objects.bulk_create(new)}


def _by_name(hand_ins: list[HandIn], roster: list[Person]) -> Iterator[tuple[str, Person]]:
    """Only where a name stands once on the roster, and once in the download."""
    names = {it.student: name for it in hand_ins if (name := "".join(words_of(_name_in(it))))}
    called = defaultdict(set)
    for person in roster if names else ():
        words = words_of(person.name)
        for start in range(len(words)):  # the family name may come first or last
            called["".join(words[start:] + words[:start])].add(person)
    claims = Counter(person for name in names.values() for person in called[name])
    for student, name in names.items():
        if len(called[name]) == 1 and claims[person := next(iter(called[name]))] == 1:
            yield student, person


def _name_in(hand_in: HandIn) -> str:
    if hand_in.origin and hand_in.origin.system == "Canvas":
        return hand_in.student.rpartition("_")[0]
    return hand_in.origin.name if hand_in.origin else ""
