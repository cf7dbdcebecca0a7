"""Abraham's excess molar refraction E, by the group sum of Platts, Butina, Abraham and Hersey.

The coefficients are those of J. Chem. Inf. Comput. Sci. 1999, 39, 835, as PaDEL holds them.
"""

import math

from rdkit import Chem

from molgauge_descriptors.definition import Definition

_INTERCEPT = 0.248
_WITHDRAWING = "[F,Cl,Br,I,$([N+](=O)[O-]),$(C#N),$(C(F)(F)F)]"
_COEFFICIENTS = {
    "[CH3X4]": -0.104,  # CH3
    "[CH1X4]": 0.089,  # sp3 CH
    "[CH0X4]": 0.187,  # sp3 C, no H
    "[CH2X3]=*": -0.045,  # =CH2
    "[$([CH1X3]=*),cH1]": 0.068,  # =CH- or aromatic CH
    "[$([CH0X3]=*),$([cH0X3](:*)(:*)~A)]": 0.180,  # =C< or substituted aromatic C
    "[$(c(~a)(~a)~a)]": 0.300,  # aromatic C with three aromatic neighbours
    "C#*": 0.040,  # triple bond at C (per bond)
    "[NH2X3;$(NC)]": 0.085,  # NH2 on aliphatic C
    "[NH2X3;$(Nc)]": 0.163,  # NH2 on aromatic C
    "[NH1X3;$(N(C)C)]": 0.138,  # NH between two aliphatic C
    "[NH1X3]c": 0.192,  # NH on aromatic C (per bond)
    "[nH1X3;$(n(c)c)]": -0.030,  # pyrrole NH
    "[NH0X3;$(N(C)(C)C)]": 0.220,  # N with three aliphatic C
    "[NH0X3;$(N(c)(C)C)]": 0.346,  # N with one aromatic and two aliphatic C
    "c[nH0X3]c": 0.083,  # substituted pyrrole N (per pair of aromatic C)
    "[Nv3R0]=*": 0.117,  # =N, acyclic
    "[Nv3;R]=*": 0.121,  # =N, in a ring
    "[nH0X2]": 0.046,  # pyridine N
    "[A;!#1;$(*[N+](=O)[O-])]": 0.200,  # aliphatic nitro (per carrying atom)
    "[a;$(*[N+](=O)[O-])]": 0.210,  # aromatic nitro
    "[OH1]": 0.061,  # OH
    "[OH0X2R0]": 0.014,  # -O-, acyclic
    "[OH0X2;R]": 0.013,  # -O-, in a ring
    "[oX2]": -0.125,  # aromatic O
    "O=*": -0.041,  # =O
    "[SH0X2]": 0.330,  # -S-
    "[sX2]": 0.116,  # aromatic S
    "[SX1]=*": 0.364,  # =S
    "[SX3]=*": 0.413,  # >S=
    # Any other sulfur, except that of a sulfonate ester.
    "[#16;!$([SH0X2]);!$([sX2]);!$([SX1]=*);!$([SX3]=*);!$([SX4](=O)(=O)([!#8])[OH0X2])]": 0.465,
    "[#15]": 0.295,  # P
    "[F;$(FA)]": -0.180,  # F on aliphatic atom
    "[F;$(Fa)]": -0.230,  # F on aromatic atom
    "Cl": 0.023,  # Cl
    "Br": 0.196,  # Br
    "I": 0.533,  # I
    "[CX3R0](=O)[OH0X2]": -0.113,  # acyclic ester
    "O=P(O)(O)O": -0.100,  # phosphate
    "[CX3](=O)[OH1,O-]": -0.192,  # COOH
    "O=Cn": 0.221,  # acyl on aromatic n
    "O=[C;R][N;R]": 0.061,  # lactam
    "[$([SX4](=O)(=O)([!O])[NX3])]": -0.111,  # sulfonamide
    "O=C(N)N": -0.110,  # urea
    f"{_WITHDRAWING}[CX4]{_WITHDRAWING}": -0.017,  # two X on one sp3 C (per pair)
    f"{_WITHDRAWING}[CX4][CX4]{_WITHDRAWING}": 0.012,  # X-C-C-X, both sp3 (per atom set)
    "[OH1]CC[O,N]": 0.029,  # HO-C-C-O/N
    "[OH1]c1ccccc1[O,Nv3]": -0.069,  # phenol with ortho O or N
    "[OH1]c1ccccc1[Cl,Br,I]": -0.100,  # phenol with ortho Cl, Br, I
    "[OH1][CX4][CX4][OH1]": -0.043,  # 1,2-diol
    "n:n": 0.092,  # n:n
    "o:n": -0.113,  # o:n
    "o:c:n": 0.052,  # o:c:n
    "O=PN": -0.080,  # phosphamide
    "Nc:n": 0.185,  # 2-aminopyridine
}
_GROUPS = [(Chem.MolFromSmarts(smarts), value) for smarts, value in _COEFFICIENTS.items()]
_UNCOVERED = Chem.MolFromSmarts("[!#6;!#7;!#8;!F;!#14;!#15;!#16;!Cl;!Br;!I]")
_EVERY_MATCH = Chem.SubstructMatchParameters()
_EVERY_MATCH.maxMatches = 1_000_000


def excess_molar_refraction(mol: Chem.Mol) -> float:
    """In (cm³/mol)/10. NaN with an element that the scheme does not cover."""
    if mol.HasSubstructMatch(_UNCOVERED):
        return math.nan
    return _INTERCEPT + sum(
        value * len(mol.GetSubstructMatches(group, _EVERY_MATCH)) for group, value in _GROUPS
    )


DEFINITIONS = [
    Definition(
        "MLFER_E",
        "Excess molar refraction by Platts's groups, (cm³/mol)/10",
        lambda molecules: [excess_molar_refraction(mol) for mol in molecules],
    )
]
