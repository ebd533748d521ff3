"""The examples in the docstrings."""

import doctest
import importlib
import pkgutil

import numpy
import pytest

import pixweft

MODULES = [found.name for found in pkgutil.iter_modules(pixweft.__path__, "pixweft.")]
EXAMPLES = [
    test
    for name in ("pixweft", *MODULES)
    for test in doctest.DocTestFinder().find(
        importlib.import_module(name), extraglobs={"numpy": numpy, "pixweft": pixweft}
    )
    if test.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda test: test.name)
def test_example(example):
    assert doctest.DocTestRunner().run(example).failed == 0


def test_each_function_has_an_example():
    shown = "".join(line.source for test in EXAMPLES for line in test.examples)
    functions = {
        name for name in pixweft.__all__ if name.islower() and callable(getattr(pixweft, name))
    }
    assert {name for name in functions if f"pixweft.{name}(" not in shown} == {"release"}
