"""How learning platforms head the columns of a class list.

Headings are `plain`: in lower case, without their spaces and punctuation. The best come first.
"""

import re

# fmt: off
IDS = [
    "studentid", "studentnumber", "studentno", "idnumber", "sisuserid", "orgdefinedid",
    "matrikelnummer", "matrikelnr", "matriculationnumber", "id", "userid", "username",
    "sisloginid", "login", "netid", "idnummer", "numérodidentification", "númerodeid",
    "anmeldename", "benutzername", "nomdutilisateur", "nombredeusuario",
    "email", "emailaddress", "emailadresse", "adressedecourriel", "direccióndecorreo",
]
NAMES = ["name", "fullname", "studentname", "student", "vollständigername", "nomcomplet"]
NAME_PARTS = [
    "firstname", "givenname", "vorname", "prénom",
    "lastname", "surname", "familyname", "nachname", "nom", "nomdefamille",
]
# fmt: on

# Other columns that an upload needs, or that tell one platform from another.
ALSO_KEPT = re.compile(
    "section|integrationid|rootaccount|lastaccess|availability|endoflineindicator|etulabhomework.*"
)
# Words of a row that describes the columns, above the students and with no id.
ABOUT_COLUMNS = re.compile(
    r"(?i)\b(due|dates?|deadline|points?|pts|out of|maximum|weight|category|punkte|datum)\b"
)
# Rows that hold no student. This is matched against a row's filled cells, plain and joined by "|".
NOBODY = re.compile(
    r"""(?x)
    (^|\|)(pointspossible|manualposting\w*|student\|?test|test\|?student)(\||$)  # Canvas
    | ^muted(\||$)                                                               # an older Canvas
    | previewuser(\||$)                                                          # Blackboard
    | ^(overall|group)average(\||$)                                              # Moodle
    """
)
# Headings as the uploads need them, however the roster spells them.
SPELLING = {
    "student": "Student",
    "id": "ID",
    "sisuserid": "SIS User ID",
    "sisloginid": "SIS Login ID",
    "section": "Section",
    "orgdefinedid": "OrgDefinedId",
    "username": "Username",
    "studentid": "Student ID",
}


def plain(text: str) -> str:
    """Return a heading in lower case, without its spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def is_our_item(heading: str) -> bool:
    """Whether Blackboard's heading, with its points and its number, is this homework's."""
    return bool(re.fullmatch(r"ETU Lab homework *(\[[^\]]*\])? *\|\w+", heading, re.IGNORECASE))
