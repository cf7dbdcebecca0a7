"""The sizes past which a structure is refused at once."""

from rdkit import Chem

from molgauge_structures.errors import BadStructure

MAX_HEAVY_ATOMS = 1000
MAX_RINGS = 150
MAX_CHARACTERS = 500_000
TOO_MANY_ATOMS = f"larger than the limit of {MAX_HEAVY_ATOMS:,} heavy atoms"


def check_size(mol: Chem.Mol) -> None:
    """Call it before sanitising, which may take very long on a large structure."""
    if mol.GetNumHeavyAtoms() > MAX_HEAVY_ATOMS or mol.GetNumAtoms() > 4 * MAX_HEAVY_ATOMS:
        raise BadStructure(TOO_MANY_ATOMS)
    if mol.GetNumBonds() <= MAX_RINGS:
        return
    if mol.GetNumBonds() - mol.GetNumAtoms() + len(Chem.GetMolFrags(mol)) > MAX_RINGS:
        raise BadStructure(f"more than the limit of {MAX_RINGS} rings")
