"""The structures that the kit asks about. Each tuple holds spellings that must agree."""

SPELLINGS = (
    ("CCCCO", "OCCCC", "[H]OC([H])([H])CCC", "[CH3:1][CH2:2]CC[OH:3]"),
    ("Cc1ccccc1", "C1=CC=CC=C1C"),
    ("CCCCC(=O)O", "OC(=O)CCCC", "InChI=1S/C5H10O2/c1-2-3-4-5(6)7/h2-4H2,1H3,(H,6,7)"),
    ("CCCCCCC(=O)O", "C1CCCCC.C1(O)=O"),
    ("CC[C@H](C)C(=O)O", "CC[C@@H](C)C(=O)O"),
    ("CCCC(C)=O", "O=C(C)CCC"),
    ("CCCCCC=O", "O=CCCCCC"),
    ("CC[C@H](C)C(C)=O", "CC[C@@H](C)C(C)=O"),
    ("C[C@H](Cl)[C@H](C)O", "C[C@@H](Cl)[C@@H](C)O"),
    ("C[C@H]1CCCC[C@@H]1C", "C[C@@H]1CCCC[C@H]1C"),
    ("C/C=C/CC", "CC\\C=C\\C"),
    ("CC[N+](=O)[O-]", "CCN(=O)=O"),
    ("c1ccc2ncccc2c1", "N1=CC=CC2=CC=CC=C12"),
    ("CCOC(C)=O", "O=C(C)OCC"),
    ("ClC(Cl)Cl", "[H]C(Cl)(Cl)Cl"),
    ("C", "[H]C([H])([H])[H]"),
    ("*CCO*", "*COC*", "*CCOCCO*"),
    ("*CC(*)c1ccccc1", "*C(C*)C1=CC=CC=C1"),
    ("*CC(*)(C)C(=O)OC", "[*:1]C(C)(C(=O)OC)C[*:2]"),
)
