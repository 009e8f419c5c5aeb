"""Values cross the link with their exact types, and no bytes can do more than be refused."""

import collections
import contextlib
import socket
import warnings

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox.link.briefing import Habits
from autograder.sandbox.link.codec import Packer, unpack
from autograder.sandbox.link.forms import FORMS
from autograder.sandbox.link.protocol import (
    Answer,
    ErrorClass,
    Exact,
    Gone,
    Handle,
    Lent,
    Made,
    Module,
    Pickled,
    Raw,
    Yours,
)
from autograder.sandbox.link.remote import Remote

KEYS = st.integers() | st.text() | st.binary() | st.booleans() | st.none()
LEAVES = (
    KEYS
    | st.floats()
    | st.complex_numbers()
    | st.fractions()
    | st.decimals()
    | st.dates()
    | st.datetimes()
    | st.timedeltas()
    | arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
)
DATA = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.lists(inner).map(collections.deque)
        | st.dictionaries(KEYS, inner)
        | st.dictionaries(KEYS, inner).map(collections.OrderedDict)
    ),
    max_leaves=8,
)
SMALL = st.integers(-2, 5) | st.sampled_from([2**62, -(2**62)])
WORDS = st.sampled_from(["", "O", "<f8", "int64", "builtins:int", "os", "subclass", "D", "V0"])
NONSENSE = st.recursive(
    SMALL
    | WORDS
    | st.floats()
    | st.none()
    | st.builds(Raw, st.binary(max_size=16))
    | st.builds(Pickled, st.just(b"cos\ngetpid\n(tR."))
    | st.builds(Yours, SMALL)
    | st.builds(Module, WORDS)
    | st.builds(Handle, SMALL, st.lists(WORDS, max_size=2), st.lists(WORDS, max_size=2)),
    lambda inner: (
        st.builds(Made, st.sampled_from([*FORMS, "lookalike"]), st.lists(inner, max_size=4))
        | st.builds(Lent, SMALL, inner)
        | st.builds(ErrorClass, SMALL, WORDS, st.lists(inner, max_size=2))
    ),
    max_leaves=10,
)


def across(value):
    sent = msgspec.msgpack.encode(Packer().pack(value))
    return unpack(msgspec.msgpack.decode(sent, type=Exact), None)


def answer_to_a_question(sent):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(len(sent).to_bytes(4) + sent)
        theirs.shutdown(socket.SHUT_WR)
        remote = Remote({}.__getitem__, lambda: None)
        remote.connect(ours, Habits(), None)
        return remote.ask("look up", "x", "x")


@given(DATA)
def test_data_arrives_as_it_was(value):
    assert repr(across(value)) == repr(value)


def test_a_table_arrives_as_it_was():
    table = pd.DataFrame(
        {
            "kind": pd.Categorical(["a", "b"], ordered=True),
            "count": pd.array([1, None], "Int64"),
            "name": ["x", None],
            "day": pd.date_range("2020-01-01", periods=2, tz="Europe/Oslo"),
            "size": np.ones(2, "f"),
        },
        pd.MultiIndex.from_tuples([(1, "p"), (2, "q")], names=["n", None]),
    )
    pd.testing.assert_frame_equal(across(table), table)


@settings(max_examples=400)
@given(NONSENSE)
def test_nonsense_gives_a_value_or_ends_the_link_and_runs_nothing(packed):
    with contextlib.suppress(Gone), warnings.catch_warnings(action="ignore"):
        answer_to_a_question(msgspec.msgpack.encode(Answer(packed)))
        assert "Pickled" not in repr(packed) or "Lent" in repr(packed)


@given(st.binary(max_size=30))
def test_bytes_that_are_no_message_end_the_link(sent):
    with pytest.raises(Gone):
        answer_to_a_question(sent)


@pytest.mark.parametrize("depth", [60, 5000])
def test_deep_nesting_ends_the_link(depth):
    level = msgspec.msgpack.encode(Made("builtins.list", [None]))[:-1]
    head, tail = msgspec.msgpack.encode(Answer("here")).split(b"\xa4here")
    with pytest.raises(Gone):
        answer_to_a_question(head + level * depth + b"\xc0" + tail)
