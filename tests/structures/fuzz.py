"""Fuzz the readers of structures, outside CI: `python -m tests.structures.fuzz SECONDS [SEED]`.

A damaged cell must be refused, or else give components that are canonical and that the scanner
reads as RDKit does. A generated structure must read the same in every spelling.
"""

import random
import sys
import time
from collections import Counter

from rdkit import Chem, rdBase
from tests.structures.generated import PIECES, check_graph, check_respelling, check_shortest_cut
from tests.structures.test_drawings import FILES

from molgauge_structures import BadStructure, atom_numbers, read_structure

EXTENDED = [
    "*CC(*)Cl |$star_e;;;star_e;$,Sg:n:1,2,4:n:ht|",
    "C[C@H](O)[C@H](C)N |&1:1,3,r,lp:2:2,atomProp:0.a.b,SgD:1:a:b::::|",
    "COCCO |Sg:n:1,2,3:n:ht,(0,0,;1,1,;2,0,;3,1,;4,0,)|",
]
TOKENS = [*"CNOcn()[]=#+-*.:,;|$/\\@%0123456789 \n", "[2H]", "[H]", "[O-]", "[N+]", "M  ", "V30 "]


def damaged(text, choose):
    for _ in range(choose.randint(1, 3)):
        at = choose.randrange(len(text) + 1)
        text = text[:at] + choose.choice(["", *TOKENS]) + text[at + choose.choice([0, 1, 1, 4]) :]
    return text


def check_damaged(cell):
    try:
        components = read_structure(cell).components
    except BadStructure:
        return
    atom_numbers(cell)
    for component in components:
        assert read_structure(component).components == (component,)
        check_graph(component)


def cases(choose):
    blocks = [block for path in FILES.glob("*.[sm]*") for block in path.read_text().split("$$$$\n")]
    while True:
        chain = "".join(choose.choices(PIECES, k=choose.randint(1, 5)))
        smiles = choose.choice(["C{}C", "*{}*", "C{}[NH3+].[Cl-]", "[NH4+].C{}[O-]"]).format(chain)
        mol = Chem.MolFromSmiles(choose.choice([smiles, *EXTENDED]))
        saved = [Chem.MolToMolBlock(mol), Chem.MolToV3KMolBlock(mol), Chem.MolToInchi(mol)]
        yield check_respelling, smiles, choose.randint(1, 9999)
        yield check_graph, smiles
        yield check_shortest_cut, chain, choose.randint(1, 3)
        for text in [*[smiles] * 8, *saved * 2, *EXTENDED, choose.choice(blocks)]:
            yield check_damaged, damaged(text, choose)


def main(seconds, seed=0):
    rdBase.DisableLog("rdApp.*")
    end, counts = time.process_time() + seconds, Counter()
    for check, *arguments in cases(random.Random(seed)):
        counts["cases"] += 1
        try:
            check(*arguments)
        except Exception as error:
            counts["faults"] += 1
            print(check.__name__, arguments, repr(error))
        if time.process_time() > end:
            break
    print(dict(counts))
    return bool(counts["faults"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
