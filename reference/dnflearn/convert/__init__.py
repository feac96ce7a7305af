"""Conversions between this library's conventions and the others in common use."""

from dnflearn.convert.encodings import Encoding, flip_inputs, recode_spectrum, recode_values
from dnflearn.convert.expressions import from_sympy, to_sympy
from dnflearn.convert.layouts import (
    Order,
    Scale,
    reorder,
    rescale,
    reverse_bits,
    reverse_variables,
    to_dense,
    to_sparse,
)

__all__ = [
    "Encoding",
    "Order",
    "Scale",
    "flip_inputs",
    "from_sympy",
    "recode_spectrum",
    "recode_values",
    "reorder",
    "rescale",
    "reverse_bits",
    "reverse_variables",
    "to_dense",
    "to_sparse",
    "to_sympy",
]
