"""Rosters and times, as people really save and type them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import InputError
from autograder.gradebook.roster_file import Entry, read_roster
from autograder.gradebook.times import parse_time

PEOPLE = [Entry("007", "Zoë O'Neil, Jr.", "z@example.edu", ""), Entry("bo", "Bo", "", "assistant")]


@given(
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([str.lower, str.upper, " {} ".format]),
    st.lists(st.sampled_from([[], ["Class list, spring"], ["", "", "", ""]]), max_size=3),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_a_roster_reads_the_same_however_it_is_saved(
    separator, encoding, end, case, above, quoting
):
    header = list(map(case, ["Student ID", "Full Name", "E-mail", "Role"]))
    rows = [*above, header, PEOPLE[0], [], [*PEOPLE[1][:3], case("TA")], ["", ""]]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    assert read_roster("r.csv", text.getvalue().encode(encoding))[0] == PEOPLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name\nAnn", "no header row"),
        (b"PK\3\4", "save it as CSV"),
        (b"id,name\na,Ann\nA,Al", "Row 3 of r.csv repeats the id"),
        (b"id,name\n,Ann", "has no id"),
        (b"id,name\n1.2E+11,Ann", "a spreadsheet has cut"),
        (b"id,role\na,boss", "has the role 'boss'"),
        (b'id,name\na,"Ann\nb,Bo', "never closes it"),
        (b"id,name\na,Ann,Lee", "more cells than its header"),
        (b"id,ID\na,b", "two columns"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_roster("r.csv", content)


@pytest.mark.parametrize(
    "text",
    [
        *("2027-07-01 14:30", "2027-07-01T12:30Z", "1 July 2027 2:30 pm", "2027/07/01 14:30:00"),
        *("2027-07-01 12:30 UTC", "2027-07-01 13:30 +01:00", "2027-07-01 13:30 UTC+1"),
    ],
)
def test_a_time_is_placed_in_its_zone(text):
    assert parse_time(text, "Europe/Oslo").isoformat() == "2027-07-01T12:30:00+00:00"


@pytest.mark.parametrize(
    "text",
    [
        "01/07/2027 14:30",
        "July 2027",
        "July 1",
        "2027-07-01 14:30 CST",
        "2027-03-28 02:30",
        "2027 x",
    ],
)
def test_a_doubtful_time_is_refused(text):
    with pytest.raises(InputError):
        parse_time(text, "Europe/Oslo")
