"""The substances of the `chemicals` package, with those of their synonyms that may be names."""

import csv
import html
import re
from dataclasses import dataclass
from pathlib import Path

import chemicals

from molgauge_estimators.names.spelling import plain

FOLDER = Path(chemicals.__file__).parent
# How many synonyms to try. The first three files hold the better known substances.
_FILES = {
    "chemical identifiers example user db.tsv": 60,
    "chemical identifiers pubchem small.tsv": 50,
    "Inorganic db.tsv": 6,
    "chemical identifiers pubchem large.tsv": 5,
}
_SYNONYMS_IN_HANDBOOK = 30
CAS = re.compile(r"\d{2,7}-\d\d-\d")
_NAME = re.compile(r"(?=.*([a-z]{4}|[a-z]{3}-\d))[a-z0-9 ,'()\[\]{}+/.-]{4,100}")
# Catalogue numbers, grades, other languages, index names turned round, and mixtures.
_NO_NAME = re.compile(
    r"\d{3}|, |[a-z] [(\[][^ ]*[)\]]$|[a-z] \w{1,2}$|\d$|-$|mix|isomer|solution|poly|\band\b"
)


@dataclass
class Record:
    cas: str
    smiles: str
    title: str
    """The name that PubChem gives first."""
    names: list[str]
    """The best known come first."""
    other_cas: list[str]


def handbook_names() -> dict[str, str]:
    """The CRC Handbook's name for each CAS number."""
    path = FOLDER / "Misc" / "Physical Constants of Organic Compounds.csv"
    with path.open(encoding="utf-8") as file:
        return {row["CAS"]: plain(row["Name"]) for row in csv.DictReader(file, delimiter="\t")}


def read_records() -> list[Record]:
    handbook, records = handbook_names(), {}
    for file, most in _FILES.items():
        for line in (FOLDER / "Identifiers" / file).read_text(encoding="utf-8").splitlines():
            _, cas, _, _, smiles, _, _, systematic, *synonyms = line.split("\t")
            if not smiles or not synonyms or cas in records:
                continue
            synonyms = [plain(html.unescape(each)).lower() for each in synonyms]
            names = list(dict.fromkeys(filter(_may_be_name, synonyms)))
            names = names[: max(most, _SYNONYMS_IN_HANDBOOK * (cas in handbook))]
            if cas in handbook and _may_be_name(systematic := systematic.lower()):
                names.append(systematic)
            # The package has lower case only, and OPSIN tells N-butyl from n-butyl.
            names += [f"N-{name[2:]}" for name in names if name.startswith("n-")]
            other_cas = [each for each in synonyms if CAS.fullmatch(each) and each != cas]
            records[cas] = Record(cas, smiles, synonyms[0], names, other_cas)
    return list(records.values())


def _may_be_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and not _NO_NAME.search(text)
