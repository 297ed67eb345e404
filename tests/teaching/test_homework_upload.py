"""From a platform's export back to the file that it imports. upload.py gives the sources."""

import pandas as pd
import pytest

from etu_lab import etu
from support import student
from support.lecturer import gradebook, handed_in, make

# The roster, and the upload when student 007 scores 20 and the other hands in nothing.
TRIPS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,10,(read only)\n"
        '"A, Student",51,007,a,S1,9,90\n"B, Student",52,012,b,S2,,\n"Student, Test",99,,f0,S1,,',
        "Student,ID,SIS User ID,SIS Login ID,Section,ETU Lab homework\n"
        '"A, Student",51,007,a,S1,20\n"B, Student",52,012,b,S2,\n',
    ),
    "Canvas, cut down": (
        "STUDENT,Id,SIS_USER_ID\nStudent A,51,007\nStudent B,52,012",
        "Student,ID,SIS User ID,SIS Login ID,Section,ETU Lab homework\n"
        "Student A,51,007,,,20\nStudent B,52,012,,,\n",
    ),
    "Canvas, with two names": (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section\n"
        "A,Student,51,007,a,,x.example,S1\nB,Student,52,012,b,,x.example,S1",
        "Student,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section,ETU Lab homework\n"
        "Student A,51,007,a,,x.example,S1,20\nStudent B,52,012,b,,x.example,S1,\n",
    ),
    "Moodle": (
        "First name,Last name,ID number,Institution,Email address,Quiz: Q (Real)\n"
        "Student,A,007,,a@x.example,-\nStudent,B,012,,b@x.example,3",
        "ID number,First name,Last name,Email address,ETU Lab homework\n"
        "007,Student,A,a@x.example,20\n012,Student,B,b@x.example,-\n",
    ),
    "Moodle, in Finnish, with a gap": (
        "Etunimi,Sukunimi,Username,ID,Sähköpostiosoite\n"
        "Student,Ä,007,1,a@x.example\nStudent,B,012,,b@x.example",
        "Username,Etunimi,Sukunimi,Sähköpostiosoite,ETU Lab homework\n"
        "007,Student,Ä,a@x.example,20\n012,Student,B,b@x.example,-\n",
    ),
    "Blackboard": (
        "Last Name,First Name,Username,Student ID,Last Access,Availability,Q [Total Pts: 5] |7\n"
        "A,Student,a,007,,Yes,1\nB,Student,b,012,,Yes,2\nL_PreviewUser,L,l_previewuser,,,Yes,",
        '"Last Name","First Name","Username","Student ID","ETU Lab homework"\n'
        '"A","Student","a","007","20"\n"B","Student","b","012",""\n',
    ),
    "Blackboard, with the column made": (
        "Username,Student ID,ETU Lab homework [Total Pts: 100 Score] |42\na,007,\nb,012,",
        '"Username","Student ID","ETU Lab homework [Total Pts: 100 Score] |42"\n'
        '"a","007","20"\n"b","012",""\n',
    ),
    "Brightspace": (
        "Last Name,First Name,Username,Org Defined ID,Email,End-of-Line Indicator\n"
        "A,Student,#a,#007,a@x.example,#\nB,Student,#b,#012,b@x.example,#",
        "OrgDefinedId,Username,ETU Lab homework Points Grade,End-of-Line Indicator\n"
        "#007,#a,20,#\n#012,#b,,#\n",
    ),
}


def upload(folder):
    """Student 007 solves one task of five, beside a file that is nobody's."""
    tags = pd.read_csv(folder / "007/tags_new.csv")
    box = folder.with_name("box")
    handed_in(folder, "007", {"tags": etu.decide(tags, student.F1, axis=1).labels}, box)
    (box / "index.html").write_text("a list of the files")
    gradebook(folder, box, folder.with_name("marks.csv"))
    return folder.with_name("marks_upload.csv").read_text("utf-8-sig")


@pytest.mark.parametrize("kind", TRIPS)
def test_the_upload_is_laid_out_for_the_rosters_platform(kind, tmp_path, capsys):
    export, expected = TRIPS[kind]
    assert upload(make(tmp_path, export)) == expected
    assert f"laid out for {kind.split(',')[0]}." in capsys.readouterr().out


def test_a_student_added_from_a_bare_list_is_in_the_upload(tmp_path):
    make(tmp_path, TRIPS["Canvas"][0])
    assert upload(make(tmp_path, "013\n")) == TRIPS["Canvas"][1] + ",,013,,,\n"


@pytest.mark.parametrize("kind", ["Canvas", "Blackboard", "Brightspace"])
def test_a_class_from_a_bare_list_learns_its_platform_from_a_later_export(kind, tmp_path):
    make(tmp_path, "007\n012\n")
    assert upload(make(tmp_path, TRIPS[kind][0])) == TRIPS[kind][1]


def test_blackboard_gets_the_exact_item_from_the_latest_roster(tmp_path):
    item, essay = (
        "ETU Lab homework [Total Pts: 100 Score] |",
        "ETU Lab homework essay [Pts: 9] |333",
    )
    make(tmp_path, f"Username,Student ID,{essay},{item}111\na,007,,\nb,012,,")
    folder = make(tmp_path, f"Username,Student ID,{essay},{item}444\nb,012,,")
    assert upload(folder).splitlines()[0] == f'"Username","Student ID","{item}444"'
