"""Filling a template. Every value is escaped, so users' text stays text."""

import base64
import math
import numbers
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from importlib.metadata import version
from typing import Any

lazy import jinja2


def render(template: str, **values: Any) -> str:
    page: str = _environment().get_template(f"{template}.html").render(today=date.today(), **values)
    return page


def embedded(svg: str) -> str:
    """An address for `<img>`, inside which a drawing can neither run nor clash with another."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def shown(value: Any, digits: int = 4) -> str:
    """A cell as a person would write it; a dash where there is nothing."""
    if isinstance(value, list | tuple):
        return ", ".join(shown(item, digits) for item in value)
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "\N{EN DASH}"
    if not isinstance(value, numbers.Real):
        return str(value)
    is_whole = isinstance(value, int) or 10 ** (digits - 1) <= abs(float(value)) < 1e9
    text = f"{value:,.0f}" if is_whole else f"{value:#.{digits}g}" if value else "0"
    return text.replace("-", "\N{MINUS SIGN}")


def _rows(table: Mapping[str, Sequence[Any]]) -> list[tuple[Any, ...]]:
    return list(zip(*table.values(), strict=False))


@cache
def _environment() -> Any:

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("molgauge.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(shown=shown, rows=_rows)
    environment.globals["version"] = version("molgauge")
    return environment
