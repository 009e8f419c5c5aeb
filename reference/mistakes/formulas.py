"""Slips inside a formula. Each exercise passes in its own wrong formula, and shares the advice."""

from typing import Any

from reference.types import Function


def with_power_slip(formula: Function) -> Function:
    def power_operator_slip(*args: Any) -> Any:
        """A power in your formula is not worked out as one. In Python, ^ combines the bits of two
        integers and refuses floats, and a single * only multiplies.

        Hint: try the way that you wrote it on 3 and 2, in a cell of its own. Do you get 9?
        """
        return formula(*args)

    return power_operator_slip


def without_input_factor(formula: Function) -> Function:
    def missing_input_factor(*args: Any) -> Any:
        """Your gradient uses the miss, but not the input that the weight multiplies. So it is the
        same for a large input as for a small one, and points the wrong way for a negative one.

        Hint: by how much does the prediction change when the weight changes by 1?
        """
        return formula(*args)

    return missing_input_factor


def not_summed(formula: Function) -> Function:
    def gradient_not_summed(*args: Any) -> Any:
        """Your gradient still has an entry for each row of the data. A gradient has the shape of
        its parameter, so what the rows contribute must be added up.

        Hint: print its shape. `*` multiplies entry by entry, while `@` also sums.
        """
        return formula(*args)

    return gradient_not_summed
