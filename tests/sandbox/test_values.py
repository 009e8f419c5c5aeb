"""Plain data survives the wire, and nothing else gets through it."""

import contextlib
import socket
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox.messages import Returned
from autograder.sandbox.values import Array, Opaque, Rows, pack, unpack
from autograder.sandbox.wire import REPLIES, Closed, Wire

scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**80), 2**80)
    | st.floats(allow_nan=False)
    | st.complex_numbers(allow_nan=False)
    | st.text()
    | st.binary()
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(scalars, inner),
    max_leaves=15,
)
numeric = arrays.integer_dtypes() | arrays.floating_dtypes() | arrays.boolean_dtypes()


def through_the_wire(value):
    return unpack(REPLIES.decode(msgspec.msgpack.encode(Returned(pack(value)))).value)


@given(values | st.sets(scalars))
def test_a_value_keeps_its_type_and_content(value):
    received = through_the_wire(value)
    assert (type(received), received) == (type(value), value)


@given(arrays.arrays(numeric, arrays.array_shapes(min_dims=0, min_side=0)))
def test_an_array_keeps_its_dtype_shape_and_content(array):
    np.testing.assert_array_equal(through_the_wire(array.T), array.T, strict=True)


@given(
    st.lists(arrays.arrays(st.sampled_from(["<f8", ">f8", "<i8"]), st.integers(1, 3)), max_size=4)
)
def test_a_list_of_arrays_keeps_each_as_it_is(path):
    for sent in (path, path[:1] * 3):
        received = through_the_wire(sent)
        assert type(received) is list
        for got, array in zip(received, sent, strict=True):
            np.testing.assert_array_equal(got, array, strict=True)


def test_a_short_message_cannot_claim_many_rows():
    with pytest.raises(ValueError, match="not a list of arrays"):
        unpack(Rows(Array("<f8", [1000, 0], b"", False)))


def test_a_generator_is_copied_item_by_item():
    def counting():
        w = np.zeros(1)
        for _ in range(3):
            w += 1
            yield w

    assert np.ravel(through_the_wire(counting())).tolist() == [1, 2, 3]


def test_other_numbers_become_floats_and_other_objects_equal_nothing():
    class Agreeable:
        def __eq__(self, other):
            return True

    half, agreeable = through_the_wire([Fraction(1, 2), Agreeable()])
    assert half == 0.5
    assert isinstance(agreeable, Opaque)
    assert agreeable != 1


def test_endless_values_are_refused():
    circle = []
    circle.append(circle)
    with pytest.raises(ValueError, match="nested"):
        pack(circle)
    with pytest.raises(ValueError, match="yields more than"):
        pack(range(10**6))
    with pytest.raises(ValueError, match="too large"):
        unpack(Array("<f8", [10**12, 0], b"", False))


@given(values, st.data())
def test_a_damaged_message_raises_only_what_the_judge_expects(value, data):
    body = bytearray(msgspec.msgpack.encode(Returned(pack(value))))
    body[data.draw(st.integers(0, len(body) - 1))] = data.draw(st.integers(0, 255))
    ours, theirs = socket.socketpair()
    with ours, theirs, contextlib.suppress(Closed):
        theirs.sendall(len(body).to_bytes(4) + body)
        reply = Wire(ours, REPLIES).receive()
        assert isinstance(reply, Returned)
        with contextlib.suppress(ValueError, TypeError):
            unpack(reply.value)


def test_an_array_of_objects_is_refused():
    with pytest.raises(msgspec.ValidationError):
        REPLIES.decode(msgspec.msgpack.encode(Returned(Array("|O8", [1], bytes(8), False))))
