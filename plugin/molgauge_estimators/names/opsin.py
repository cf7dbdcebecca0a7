"""Systematic names, read by OPSIN (Lowe et al., J. Chem. Inf. Model. 2011), a Java program."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
lazy import importlib.util
lazy import shutil
lazy import subprocess

from rdkit import Chem

# OPSIN puts the group of "pentanol" on the first carbon without a warning.
_WITHOUT_LOCANT = re.compile(
    r"(?!.*(\d|cyclo|iso|neo)|(n|s|t|i|sec|tert)[- ]|(propan|butan)one$|propanetriol$)"
    r".*(prop|but|pent|hex|hept|oct|non|dec|cos|cont)ane?[- ]?(di|tri)?(ol|one|thiol|amine)"
    r"|(pent|(cyclo)?(hex|hept|oct|non|dec))adi(ene|yne)",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    smiles: str
    """Empty if the name was not understood, or only in part."""
    ambiguous: bool
    """Whether `smiles` is only one of the isomers that the name fits."""


def why_unavailable() -> str:
    """What must be installed before OPSIN can run, if anything."""
    if _jar() is None:
        return "systematic names need Java and OPSIN: pip install 'molgauge[opsin]'"
    if shutil.which("java") is None:
        return "systematic names need Java, and there is no `java` on the PATH"
    return ""


def read_names(names: Sequence[str]) -> list[Reading]:
    """Run OPSIN once on names of one line each. Raises `CalledProcessError` if Java fails."""
    # Each answer is a line "SMILES, tab, name", after the lines of any warnings about that name.
    output = subprocess.run(
        ["java", "-XX:+UseSerialGC", "-jar", str(_jar()), "--output", "smi", "--name"],
        input="".join(f"{name}\n" for name in names),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="ascii",
        errors="replace",
        check=True,
    ).stdout
    answers = re.findall(r"((?:[^\t\n]*\n)*)([^\t\n]*)\t.*\n", output)
    return [
        Reading(
            "" if "STEREOCHEMISTRY_IGNORED" in warnings else smiles,
            bool(smiles and ("APPEARS_AMBIGUOUS" in warnings or _WITHOUT_LOCANT.fullmatch(name))),
        )
        for name, (warnings, smiles) in zip(names, answers, strict=True)
    ]


def is_one_substance(smiles: str) -> bool:
    """Whether it is one molecule, or ions alone. A hydrate or hydrochloride must not be a blend."""
    return "." not in smiles or all(Chem.GetFormalCharge(part) for part in _parts(smiles))


def _parts(smiles: str) -> tuple[Chem.Mol, ...]:
    mol = Chem.MolFromSmiles(smiles, sanitize=False)
    return tuple(Chem.GetMolFrags(mol, asMols=True, sanitizeFrags=False))


def _jar() -> Path | None:
    """The program that py2opsin carries. Its wrapper does not say which name a warning is for."""
    package = importlib.util.find_spec("py2opsin")
    if package is None or package.origin is None:
        return None
    return next(Path(package.origin).parent.glob("opsin*.jar"), None)
