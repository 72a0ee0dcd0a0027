"""Try a student's function on several inputs and say how it did."""

import copy
import dis
import inspect
import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_course.exercises.comparing import agree, form_fault, show, wrong_parts
from linreg_course.exercises.feedback import Feedback
from linreg_course.exercises.registry import Answer, Exercise


@dataclass(frozen=True)
class Trial:
    """One call of a function."""

    given: tuple[Any, ...]
    left: tuple[Any, ...]  # the arguments as the function left them
    result: Any  # or the error that it raised


def judge(exercise: Exercise, answer: Any) -> Feedback:
    """Compare the answer with the solution on each of the exercise's inputs."""
    unwritten = Feedback("not attempted", "The function returns nothing yet.")
    if answer is None or answer is ...:
        return unwritten
    if not callable(answer):
        return Feedback("wrong", "Pass the function itself, without calling it.")
    trials = [_run(answer, case) for case in exercise.cases(np.random.default_rng(0))]
    if all(_is_a_stub(answer, trial.result) for trial in trials):
        return unwritten
    for trial in trials:
        expected = exercise.solution(*copy.deepcopy(trial.given))
        if isinstance(trial.result, Exception):
            return Feedback("wrong", _describe_error(exercise, answer, trial, trials))
        if not agree(trial.result, expected, exercise.atol):
            return Feedback("wrong", _describe_miss(exercise, trial, expected, trials))
    for trial in trials:
        if name := _overwritten(exercise, trial):
            return Feedback(
                "wrong",
                f"The result is right, but the function overwrites its argument {name},"
                " so whoever calls it loses their data. An operator such as *= or -= "
                f"works in place: make a new array, or start from {name}.copy().",
            )
    return Feedback("correct", f"It gave the right result on all {len(trials)} inputs.")


def _run(function: Answer, case: tuple[Any, ...]) -> Trial:
    arguments = copy.deepcopy(case)
    try:
        return Trial(case, arguments, function(*arguments))
    except ModuleNotFoundError:
        raise  # It says nothing about the answer.
    except Exception as error:
        return Trial(case, arguments, error)


def _is_a_stub(answer: Answer, result: Any) -> bool:
    """Tell an unwritten function from one that computes but lacks its `return`."""
    if result is None and inspect.isfunction(answer):
        idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
        return {step.opname for step in dis.get_instructions(answer)} <= idle
    return result is ... or type(result) is NotImplementedError


def _names(exercise: Exercise) -> list[str]:
    return inspect.getfullargspec(exercise.solution).args


def _overwritten(exercise: Exercise, trial: Trial) -> str | None:
    """Return the name of an argument that the function changed."""
    for name, old, new in zip(_names(exercise), trial.given, trial.left, strict=True):
        if isinstance(old, np.ndarray | list):
            try:
                np.testing.assert_equal(new, old)
            except AssertionError:
                return name
    return None


def _inputs(exercise: Exercise, trial: Trial) -> str:
    pairs = zip(_names(exercise), trial.given, strict=True)
    return "With\n" + "".join(f"    {name} = {show(value)}\n" for name, value in pairs)


def _describe_error(
    exercise: Exercise, answer: Answer, trial: Trial, trials: list[Trial]
) -> str:
    """Show the student's line. A hint would give the answer away for a typo."""
    error = trial.result
    report = f"raised {type(error).__name__}: {error}"
    # The first frame is ours, and the second is the answer's.
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if not frames:
        call = f"{getattr(answer, '__name__', 'f')}({', '.join(_names(exercise))})"
        return f"The call {call} {report}"
    own = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    report += f"\nin line {own.lineno}:\n    {own.line}"
    if all(isinstance(other.result, Exception) for other in trials):
        return f"Your function {report}"
    # It works on some inputs, so this is no typo, and the input matters.
    report = f"{_inputs(exercise, trial)}your function {report}"
    slip = _slip(exercise, trials)
    return f"{report}\nHint: {slip}" if slip else report


def _describe_miss(
    exercise: Exercise, trial: Trial, expected: Any, trials: list[Trial]
) -> str:
    if trial.result is None:
        return "Your function returned None. Is its `return` missing?"
    report = (
        f"{_inputs(exercise, trial)}your function returned\n    {show(trial.result)}\n"
    )
    slip = _slip(exercise, trials)
    if not slip and (fault := form_fault(trial.result, expected, exercise.atol)):
        return report + fault
    report += f"and the right result is\n    {show(expected)}\n"
    report += wrong_parts(trial.result, expected, exercise.atol)
    return f"{report}Hint: {slip or exercise.hint}"


def _slip(exercise: Exercise, trials: list[Trial]) -> str | None:
    """Name the slip that explains every result, if there is one."""
    for hint, slip in exercise.slips.items():
        pairs = ((trial.result, _run(slip, trial.given).result) for trial in trials)
        if all(_same_outcome(ours, theirs, exercise.atol) for ours, theirs in pairs):
            return hint
    return None


def _same_outcome(result: Any, slipped: Any, atol: float) -> bool:
    if isinstance(slipped, Exception):
        return type(result) is type(slipped)
    return agree(result, slipped, atol)
