"""The scale on which a property's errors are measured."""

import re
from dataclasses import dataclass

import numpy as np

from molgauge.contract import Property
from molgauge_structures import Floats

_NO_TRUE_ZERO = re.compile(
    r"[°º℃℉]|(?:^|[\s_,/(\[])(?:[CF]|(?i:deg\w*|celsius|fahrenheit))[)\]]?$"
    r"|(?:^|[\W_])(?:(?i:log)|ln|p[A-Z])"
)
_AT_A_TEMPERATURE = re.compile(r"\d[\s_]*(?:(?:[°º]|deg)\s?[CF]|℃|℉|[CF]\b)")


@dataclass(frozen=True)
class Scale:
    """Errors are differences or, for a logarithmic property, differences of log₁₀.

    >>> Scale.of(Property("viscosity", "cP", logarithmic=True)).error_text(0.3)
    'a factor of 2'
    """

    unit: str
    logarithmic: bool
    has_true_zero: bool
    """False for °C, pKa and the like, on which an error in percent means nothing."""

    @classmethod
    def of(cls, target: Property, values: Floats | float = 1, *labels: str) -> Scale:
        """`labels` are the heading and the unit of the column that held the `values`."""
        texts = [_AT_A_TEMPERATURE.sub("", each) for each in (target.name, target.unit, *labels)]
        # A declared property that can be slightly negative, like the acentric factor, has a zero.
        is_signed = np.isinf(target.possible[0]) and np.min(values, initial=0) < 0
        is_interval = is_signed or any(map(_NO_TRUE_ZERO.search, texts))
        return cls(target.unit, target.logarithmic, not is_interval)

    def __call__(self, values: Floats) -> Floats:
        """A value without a logarithm becomes NaN."""
        return np.log10(np.where(values > 0, values, np.nan)) if self.logarithmic else values

    @property
    def error_unit(self) -> str:
        return "log₁₀ units" if self.logarithmic else self.unit

    def error_text(self, error: float) -> str:
        if self.logarithmic:
            return f"a factor of {10 ** min(error, 100):.3g}"
        return f"{error:.3g} {self.unit}".rstrip()
