"""Names and CAS numbers that the shipped tables hold. Only an exact match counts."""

import re

from molgauge import Refusal
from molgauge_estimators.names import curated, table
from molgauge_estimators.names.spelling import name_key

_CAS = re.compile(rb"(?:cas(?:rn|no\.?)?[:#]?)?0*(\d{2,7}-\d\d-\d)")
_FORMULA = re.compile(r"C\d*H\d+([A-Z][a-z]?\d*)*")


def resolve(text: str) -> str | Refusal | None:
    """The SMILES of a name or a CAS number, or why it has none, or None if it is unknown.

    >>> resolve("THF"), resolve("64-17-5")
    ('C1CCOC1', 'CCO')
    """
    key = name_key(text)
    if cas := _CAS.fullmatch(key):
        key = cas[1]
    if smiles := curated.answers("common").get(key):
        return smiles
    if reason := curated.answers("ambiguous").get(key):
        return Refusal(reason, final=True)
    if found := curated.refrigerant(key) or table.look_up(key) or curated.ionic_liquid(key):
        return _ambiguous(found[1:].split("; ")) if found[0] == table.AMBIGUOUS else found
    if cas and not table.has_right_check_digit(key.decode()):
        return Refusal("not a CAS number: its check digit is wrong", final=True)
    if cas:
        return Refusal("this CAS number is not in the table; give the name or a SMILES")
    if _FORMULA.fullmatch(text):
        return Refusal("a formula does not tell isomers apart; give a name or a SMILES")
    if name := curated.misspelt(key):
        return Refusal(f"not a known name; did you mean {name}?")
    return None


def _ambiguous(candidates: list[str]) -> Refusal:
    *others, last = candidates
    listed = f"{', '.join(others)} or {last}" if others else last
    return Refusal(f"this name fits more than one structure, such as {listed}", final=True)
