"""The structure column, picked automatically where it can be."""

import re
from contextlib import suppress

from molgauge import MolgaugeError, Registry
from molgauge.tables import structure_column
from molgauge_knime.kit import Call, Column, Kind, Port, Section, Table

MOLECULES = Port("Molecules", "A table with a column of structures, names or CAS numbers.")
APPENDED_SMILES = r"structure(_\d+)?_used(_\d+)?|.*_neighbour\d+"
"""The columns of structures that a node appends to the user's own."""

STRUCTURES: Section = {
    "column": Column(
        "Structure column",
        "SMILES, SDF, MOL, InChI or RDKit Mol, or text with those, names or CAS numbers. "
        "Left empty, it is picked by its type, else by its name, else by what it holds.",
        kinds=(Kind.STRUCTURE, Kind.TEXT),
    )
}


def pick_structures(call: Call, table: Table) -> None:
    """Choose by type and name. If those do not tell, `structures` looks at the cells."""
    if call["column"]:
        return
    names = table.names(Kind.STRUCTURE, Kind.TEXT)
    if not names:
        raise MolgaugeError("the table has no column of structures or of text")
    typed = [name for name in table.names(Kind.STRUCTURE) if not _is_appended(name)]
    named = ""
    with suppress(MolgaugeError):
        named = structure_column(typed or names, lambda name: [])
    if named and not _is_appended(named):
        call.settings["column"] = named
    elif typed:
        call.settings["column"] = typed[0]
        if len(typed) > 1:
            call.warnings.append(f"Of several structure columns, '{typed[0]}' was picked.")


def structures(call: Call, table: Table, registry: Registry) -> str:
    """The column's name, once there are cells."""
    names = table.names(Kind.STRUCTURE, Kind.TEXT)
    if call["column"] or not table.rows:
        return str(call["column"] or names[0])
    return table.whole(names).structure_column(None, registry)


def _is_appended(name: str) -> bool:
    """The user's own column comes before what an earlier node made of it."""
    return bool(re.fullmatch(APPENDED_SMILES, name))
