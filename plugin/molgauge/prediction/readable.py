"""Predictions as a person reads them, for the terminal and the pages alike."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from molgauge.contract import CONDITIONS, Conditions, Prediction, Property, Verdict


class Line(NamedTuple):
    """One property of one row, in words. What is not known is empty."""

    title: str
    unit: str
    value: str
    interval: str
    measured: str
    source: str
    verdict: str
    reasons: tuple[str, ...]
    model: str
    in_training: bool
    neighbours: str


class Sheet(NamedTuple):
    """Every property of one row."""

    structure: str
    conditions: str
    """Those that matter, such as `20 °C, 589.3 nm`."""
    lines: list[Line]

    @property
    def verdict(self) -> str:
        """The worst one."""
        return max(Verdict[line.verdict.upper()] for line in self.lines).name.lower()

    @property
    def refusal(self) -> str:
        """The reason, if every property is refused for the same one."""
        answers = {(line.verdict, line.reasons, line.measured) for line in self.lines}
        verdict, reasons, measured = answers.pop()
        return "; ".join(reasons) if verdict == "refused" and not (answers or measured) else ""

    @property
    def notes(self) -> list[str]:
        """Each reason once, after the properties that it concerns unless that is all of them."""
        return self._grouped([*line.reasons, line.neighbours] for line in self.lines)

    @property
    def sources(self) -> list[str]:
        """Those of the measured values, grouped like `notes`."""
        return self._grouped([line.source] for line in self.lines)

    @property
    def models(self) -> list[str]:
        """The estimators, and where the substance was among their training data."""
        answered = self._replace(lines=[line for line in self.lines if line.value])
        learnt = "the substance was in the training set"
        return answered._grouped([each.model, learnt * each.in_training] for each in answered.lines)

    def _grouped(self, texts: Iterable[Sequence[str]]) -> list[str]:
        places: dict[str, list[int]] = {}
        for place, each in enumerate(texts):
            for text in dict.fromkeys(filter(None, each)):
                places.setdefault(text, []).append(place)
        groups: dict[str, list[str]] = {}
        for text, some in places.items():
            groups.setdefault(self._titles(some), []).append(text)
        return [f"{titles}: " * bool(titles) + "; ".join(each) for titles, each in groups.items()]

    def _titles(self, places: Sequence[int]) -> str:
        """Those of some lines, in few words; nothing if they are all."""
        others = [line.title for place, line in enumerate(self.lines) if place not in places]
        if others and len(places) > max(len(others), 2):
            return f"all but {', '.join(others)}"
        return ", ".join(self.lines[place].title for place in places) if others else ""


def line(title: str, target: Property, prediction: Prediction, row: int) -> Line:
    """The value has as many digits as its interval makes worth reading."""
    value, low, high, measured = (
        float(each[row])
        for each in (prediction.values, prediction.low, prediction.high, prediction.measured)
    )
    half_width = (high - low) / 2
    if 1e-5 < half_width < 1e5 and not target.logarithmic:
        decimals = max(1 - math.floor(math.log10(half_width)), 0)
        texts = [f"{each:z.{decimals}f}" if each else "0" for each in (value, low, high)]
    else:
        digits = 3 if target.logarithmic else 4 if half_width > 0 else 5
        texts = [figure(each, digits) for each in (value, low, high)]
    nearest = [f"{each.smiles} {figure(each.measured)}" for each in prediction.neighbours[row]]
    return Line(
        title,
        target.unit,
        texts[0],
        f"{texts[1]} to {texts[2]}" if texts[1] else "",
        figure(measured, 4 if target.logarithmic else 5),
        prediction.sources[row] or "",
        Verdict(prediction.verdicts[row]).name.lower(),
        prediction.reasons[row],
        prediction.estimators[row] or "",
        bool(prediction.in_training[row]),
        f"nearest measured: {', '.join(nearest)}" if nearest else "",
    )


def figure(value: float, digits: int = 5) -> str:
    """To some significant digits, with an exponent only where it saves room.

    >>> figure(2934.1, 3), figure(0.0000213, 2)
    ('2930', '2.1e-5')
    """
    if math.isnan(value):
        return ""
    text = f"{value:.{digits}g}"
    return f"{float(text):.0f}" if 1 < abs(value) < 1e6 and "e" in text else _short_exponent(text)


def conditions_text(targets: Sequence[Property], conditions: Conditions, row: int) -> str:
    """A user's own property holds at the conditions of its data, so only stated ones are named."""
    users: Mapping[str, list[Property]] = {
        name: [each for each in targets if name in each.depends_on] for name in CONDITIONS
    }
    values = {
        name: conditions.stated[name][row] if name in conditions.stated else each.reference
        for name, each in CONDITIONS.items()
        if users[name] and (name in conditions.stated or all(t.conditions for t in users[name]))
    }
    return ", ".join(CONDITIONS[n].text(v) for n, v in values.items() if not math.isnan(v))


def _short_exponent(text: str) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", text)
