"""Names, abbreviations and CAS numbers: the shipped tables first, then OPSIN if it is installed."""

from collections.abc import Sequence

from molgauge import Refusal, Resolver
lazy from molgauge_estimators.names import curated, listed, systematic

# Formulas and abbreviations that are also SMILES, such as carbon monoxide and polystyrene.
_HOMONYMS = "CO NO COS OCS NOCl PS PP PC PB PI PO PIB PBI PBS PPO PPS PSF PSS SBS PCB PCP NBS NCS"


def _listed(texts: Sequence[str]) -> list[str | Refusal | None]:
    return [listed.resolve(text) for text in texts]


def _usual() -> dict[str, str]:
    return curated.usual_names()


def _systematic(texts: Sequence[str]) -> list[str | Refusal | None]:
    return systematic.resolve(texts)


def _looks_systematic(text: str) -> bool:
    return systematic.looks_systematic(text)


RESOLVERS = (
    Resolver("the table of names", _listed, frozenset(_HOMONYMS.split()), usual_names=_usual),
    Resolver("OPSIN", _systematic, recognises=_looks_systematic),
)
