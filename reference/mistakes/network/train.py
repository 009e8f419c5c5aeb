from collections.abc import Callable, Iterator
from typing import Any

from reference.datasets import xor
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.data import (
    divides_by_feature_count,
    mean_taken_twice,
    missing_brackets_in_divisor,
    missing_brackets_in_divisor__of_the_two,
    missing_mean,
    missing_mean__and_the_two,
    only_last_sample_counts,
    only_last_sample_counts__undivided,
    row_column_broadcast,
)
from reference.mistakes.loops import (
    off_by_one_iterations,
    off_by_one_iterations__more,
    return_inside_loop,
)
from reference.mistakes.network.networks import EXAMPLE, networks
from reference.mistakes.tools import using_globals, using_row_count
from reference.network import backward
from reference.types import Array, Case, Function, Params

global_instead_of_argument = using_globals(X=xor()[0], y=xor()[1])
global_instead_of_argument__X = using_globals(X=xor()[0])
global_instead_of_argument__y = using_globals(y=xor()[1])
global_instead_of_argument__params = using_globals(params=EXAMPLE)
global_instead_of_argument__rows = using_row_count(4)


def cases() -> Iterator[Case]:
    for network, eta, steps in zip(networks(), (0.3, 0.1, 0.2), (1, 4, 3), strict=True):
        yield *network, eta, steps


def _in_turns(
    turns: list[list[str]], params: Params, X: Array, y: Array, eta: float, steps: int
) -> Params:
    for keys in turns * steps:
        gradients = backward(params, X, y)
        params = params | {key: params[key] - eta * gradients[key] for key in keys}
    return params


def backprop_through_updated_weights(
    params: Params, X: Array, y: Array, eta: float, steps: int
) -> Params:
    """Your output layer moves correctly, but the error is passed back through weights that have
    already moved. All four gradients belong to the network as it was before the step.

    Hint: is any parameter changed before the last gradient is known?
    """
    for _ in range(steps):
        gradients = backward(params, X, y)
        ratio = 1 - eta * gradients["W2"] / params["W2"]
        gradients |= {key: gradients[key] * ratio for key in ("W1", "b1")}
        params = {key: value - eta * gradients[key] for key, value in params.items()}
    return params


def backprop_through_updated_weights__afresh(*case: Any) -> Params:
    return _in_turns([["W2", "b2"], ["W1", "b1"]], *case)


def non_simultaneous_update(*case: Any) -> Params:
    """Your first parameters move correctly, but the next gradient is taken after that move. All
    four should move at once, by the gradients at the old point.

    Hint: how many times in each step do you work out the gradients?
    """
    return _in_turns([["W1"], ["b1"], ["W2"], ["b2"]], *case)


def non_simultaneous_update__by_layer(*case: Any) -> Params:
    return _in_turns([["W1", "b1"], ["W2", "b2"]], *case)


def missing_bias(*case: Any) -> Params:
    """Your weights are trained, but a bias stays where it started. The biases are parameters like
    any other, and XOR needs them.

    Hint: print all four entries before and after one step.
    """
    return _in_turns([["W1", "W2"]], *case)


def missing_bias__hidden(*case: Any) -> Params:
    return _in_turns([["W1", "W2", "b2"]], *case)


def missing_bias__output(*case: Any) -> Params:
    return _in_turns([["W1", "b1", "W2"]], *case)


def gradient_frozen_at_start(solution: Function, eta: float, steps: int, **given: Any) -> Any:
    """Your first step is right, and every later one repeats it. The gradients are only ever taken
    at the start, so training walks straight past the minimum.

    Hint: for which parameters, and how often, are the gradients worked out?
    """
    return solution(eta=eta * steps, steps=1, **given)


def accumulator_not_reset(params: Params, X: Array, y: Array, eta: float, steps: int) -> Params:
    """Your first step is right, but each later one still holds all earlier gradients in full.
    Training swings back and forth and never settles.

    Hint: look for a running total, and at what happens to it between one step and the next.
    """
    total = dict.fromkeys(params, 0)
    for _ in range(steps):
        total = {key: total[key] + value for key, value in backward(params, X, y).items()}
        params = {key: value - eta * total[key] for key, value in params.items()}
    return params


def symmetric_initialisation(
    solution: Function, params: Params, unknown: float = 0.5, **given: Any
) -> Any:
    """You start from weights that are all the same, not from those in params. Hidden units that
    start alike get the same gradients and stay alike, so XOR is never learned.

    Hint: with steps = 0, you should get back what was passed in.
    """
    return solution({key: 0 * value + unknown for key, value in params.items()}, **given)


def symmetric_initialisation__zeros(solution: Function, **given: Any) -> Any:
    return symmetric_initialisation(solution, unknown=0, **given)


def symmetric_initialisation__hidden_zeros(solution: Function, params: Params, **given: Any) -> Any:
    return solution(params | {key: 0 * params[key] for key in ("W1", "b1")}, **given)


def symmetric_initialisation__weights(
    solution: Function, params: Params, unknown: float = 0.5, **given: Any
) -> Any:
    return solution(params | {key: 0 * params[key] + unknown for key in ("W1", "W2")}, **given)


def mutates_callers_start(solution: Function, params: Params, **given: Any) -> Any:
    """Your function changes the dict that it was given, or the arrays in it. Whoever trains again
    from that start begins where the last run ended.

    Hint: a copy of a dict still holds the same arrays, and `-=` changes an array in place.
    """
    params.update(solution(params, **given))
    return params


def wrong_component_reused(params: Params, X: Array, y: Array, eta: float, steps: int) -> Params:
    """One parameter is updated with another parameter's gradient. This usually comes from a pasted
    line whose key was left as it was.

    Hint: read the keys in each update aloud, or let a loop go through them.
    """
    return _crossing("b1", "b2")(params, X, y, eta, steps)


def _crossing(key: str, other: str) -> Callable[..., Params]:
    def train(params: Params, X: Array, y: Array, eta: float, steps: int) -> Params:
        for _ in range(steps):
            gradients = backward(params, X, y)
            gradients[key] = gradients[other]
            params = {name: value - eta * gradients[name] for name, value in params.items()}
        return params

    return train


wrong_component_reused__others = [
    _crossing(*keys) for keys in [("b2", "b1"), ("b1", "W2"), ("W2", "b1"), ("b2", "W2")]
]
