"""Made-up structures of everyday chemistry, on which an adapted model rehearses what it knew.

A model file need not hold its training molecules, so these stand in for them.
"""

import numpy as np

# Each group is bonded by its first atom. An empty one is hydrogen.
_GROUPS = (
    *("", "", "C", "C", "CC", "CCCC", "CCCCCCCC", "C(C)C", "C(C)(C)C", "C=C", "C#C", "C1CCCCC1"),
    *("C1CCCC1", "c1ccccc1", "c1ccccc1", "c1ccc(C)cc1", "c1ccccc1Cl", "c1cccc2ccccc12", "c1ccncc1"),
    *("c1ccco1", "c1cccs1", "C1CO1", "N1CCCC1=O", "N1CCOCC1", "F", "Cl", "Cl", "Br", "I", "O", "O"),
    *("OC", "OCC", "C=O", "C(C)=O", "C(=O)O", "OC(C)=O", "C(=O)OC", "C(=O)OCC", "C(=O)OCCCC", "N"),
    *("C(=O)OC1CCCCC1", "C(=O)Oc1ccccc1", "C(=O)OCc1ccccc1", "C(=O)OCC(F)(F)F", "N(C)C", "C#N"),
    *("C(N)=O", "C(=O)N(C)C", "[N+](=O)[O-]", "S", "SC", "S(C)=O", "C(F)(F)F", "C(Cl)Cl"),
    *("C(Cl)(Cl)Cl", "[Si](C)(C)C", "OP(=O)(OC)OC", "n1c2ccccc2c2ccccc21"),
)
# Each link is bonded by its first atom, and by the last one that is outside brackets.
_LINKS = (
    *("C", "C", "CC", "CC", "CCCC", "CCCCCC", "C({})", "CC({})", "CC({})", "C({})({})", "C=C"),
    *("CC(C)({})", "CC(C)=CC", "C(F)(F)", "C(F)(F)C(F)(F)", "C(C)(C)", "O", "CO", "CCO", "S"),
    *("C(=O)", "C(=O)O", "OC(=O)", "OC(=O)O", "C(=O)N", "NC(=O)", "N({})", "S(=O)(=O)"),
    *("[Si](C)(C)O", "[Si](C)({})O", "c3ccc(cc3)", "c3ccc(cc3)", "c3cccc(c3)", "c3ccccc3"),
    *("c3c({})cc(cc3)", "C3CCC(CC3)", "c3ccc(cc3)C(C)(C)c3ccc(cc3)"),
)
_RINGS = (
    *("c3ccc(cc3)", "c3ccc(cc3)", "c3cccc(c3)", "c3ccc(c({})c3)", "c3ccc(cc3)-c3ccc(cc3)", "CC"),
    *("c3ccc4cc(ccc4c3)", "c3ccc(s3)", "c3cccc(n3)", "c3ccc4c(c3)C(=O)N(C4=O)"),
)
_BRIDGES = (
    *("O", "S", "S", "SS", "C", "CSC", "C(C)(C)", "C(=O)", "S(=O)(=O)", "C(=O)O", "OC(=O)O"),
    *("C(=O)N", "NC(=O)O", "NC(=O)N", "NC(=S)N", "NC(=O)S", "C(C(F)(F)F)(C(F)(F)F)"),
)


def everyday_structures(count: int, polymers: bool, random: np.random.Generator) -> list[str]:
    """SMILES of molecules or of repeat units: the simplest ones, and up to `count` random ones."""

    def group() -> str:
        return _GROUPS[random.integers(len(_GROUPS))]

    def links(number: int, among: tuple[str, ...] = _LINKS) -> str:
        chosen = (among[each] for each in random.integers(len(among), size=number))
        text = "".join(link.format(group(), group()) for link in chosen)
        return text.replace("()", "").replace("[Si](C)O", "[SiH](C)O")

    def structure() -> str:
        if polymers and random.random() < 0.4:
            pairs = (links(1, _RINGS) + links(1, _BRIDGES) for _ in range(random.integers(1, 4)))
            return f"*{''.join(pairs)}*"
        if polymers:
            return f"*{links(int(random.choice([1, 1, 2, 2, 3, 4, 6])))}*"
        return f"C({group()}){links(int(random.integers(3)))}{group()}".replace("()", "")

    made = [structure() for _ in range(count)]
    if polymers:
        vinyl = ("*CC(*)({0})", "*CC(*)(C)({0})", "*CC(*)({0})({0})", "*CC(*)C(=O)OC({0})")
        simplest = [each.format(group) for each in vinyl for group in _GROUPS if group]
    else:
        simplest = [each for each in _GROUPS if each.startswith(("C", "N", "O"))]
    return list(dict.fromkeys(simplest + made))
