"""The totals, laid out for the learning platform that the roster came from."""

from etu_lab._tables.writing import csv_bytes
from etu_lab.teaching._homework.headings import is_our_item
from etu_lab.teaching._homework.register import Register

_MARK = "ETU Lab homework"
# A class belongs to the first platform for which every student has one of these sets of columns.
_SIGNS = {
    "Canvas": [
        {"Student", "ID"},
        {"LastName", "FirstName", "ID"},
        {"SIS User ID"},
        {"SIS Login ID"},
    ],
    "Brightspace": [{"OrgDefinedId"}, {"Username", "End-of-Line Indicator"}],
    "Blackboard": [
        {"Username", "Student ID"},
        {"Username", "Last Access"},
        {"Username", "Availability"},
        {"Last Name", "First Name", "Username"},
    ],
}

_People = list[dict[str, str]]  # each student's cells, by heading


def for_platform(register: Register, totals: list[str]) -> tuple[str, bytes]:
    """Return the platform's name, and a file with one row for each student."""
    people = [
        {register.column or "id": student} | register.identities.get(student, {})
        for student in register.students
    ]
    shared = [heading for heading in people[0] if all(heading in person for person in people)]
    for person, name in zip(people, register.students.values(), strict=True):
        person.setdefault("Student", name)
    writers = {"Canvas": _canvas, "Brightspace": _brightspace, "Blackboard": _blackboard}
    for platform, signs in _SIGNS.items():
        if any(sign <= set(shared) for sign in signs):
            return platform, writers[platform](people, shared, totals)
    return "Moodle", _moodle(people, shared, totals)


def _canvas(people: _People, shared: list[str], totals: list[str]) -> bytes:
    """Canvas finds each column by its position, and refuses "SIS User ID" without "SIS Login ID".

    See lib/gradebook_importer.rb in instructure/canvas-lms.
    """
    optional = _present(["Integration ID", "Root Account"], shared)
    columns = ["Student", "ID", "SIS User ID", "SIS Login ID", *optional, "Section"]
    return csv_bytes(_rows(people, columns, totals))


def _brightspace(people: _People, shared: list[str], totals: list[str]) -> bytes:
    """See "Importing grades", community.d2l.com/brightspace/kb/articles/3538-importing-grades."""
    columns = _present(["OrgDefinedId", "Username"], shared)
    header, *rows = _rows(people, columns, totals, f"{_MARK} Points Grade")
    return csv_bytes([[*header, "End-of-Line Indicator"], *([*row, "#"] for row in rows)])


def _blackboard(people: _People, shared: list[str], totals: list[str]) -> bytes:
    """See "Uploading or Downloading Grade Center Items for Working Offline", in its help."""
    columns = _present(["Last Name", "First Name", "Username", "Student ID"], shared)
    return csv_bytes(_rows(people, columns, totals), quoted=True)


def _moodle(people: _People, shared: list[str], totals: list[str]) -> bytes:
    """The lecturer tells Moodle which column is which. It cannot match a blank id.

    See grade/import/csv/classes/load_data.php in moodle/moodle.
    """
    filled = [heading for heading in shared if all(person[heading] for person in people)]
    columns = [heading for heading in filled if not heading.startswith(_MARK)]
    return csv_bytes(_rows(people, columns, [total or "-" for total in totals]))


def _present(columns: list[str], shared: list[str]) -> list[str]:
    return [heading for heading in columns if heading in shared]


def _rows(
    people: _People, columns: list[str], totals: list[str], mark: str = _MARK
) -> list[list[str]]:
    # Blackboard knows a column only by the number in the heading that it exported.
    exported = [heading for person in people for heading in person if is_our_item(heading)]
    rows = [[*columns, exported[-1] if exported else mark]]
    for person, total in zip(people, totals, strict=True):
        rows.append([*(person.get(heading, "") for heading in columns), total])
    return rows
