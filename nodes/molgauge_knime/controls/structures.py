"""The structure column, picked automatically where it can be."""

from contextlib import suppress

from molgauge import MolgaugeError, Registry
from molgauge.tables import structure_column
from molgauge_knime.kit import Call, Column, Kind, Port, Section, Table

MOLECULES = Port("Molecules", "A table with a column of structures.")

STRUCTURES: Section = {
    "column": Column(
        "Structure column",
        "SMILES, SDF, MOL, InChI or RDKit Mol, or text in one of those notations. "
        "Left empty, it is picked by its type, else by its name, else by what it holds.",
        kinds=(Kind.STRUCTURE, Kind.TEXT),
    )
}


def pick_structures(call: Call, table: Table) -> None:
    """Choose by type and name. If those do not tell, `structures` looks at the cells."""
    if call["column"]:
        return
    typed, texts = table.names(Kind.STRUCTURE), table.names(Kind.TEXT)
    if typed:
        call.settings["column"] = typed[0]
        if len(typed) > 1:
            call.warnings.append(f"Of several structure columns, '{typed[0]}' was picked.")
    elif texts:
        with suppress(MolgaugeError):
            call.settings["column"] = structure_column(texts, lambda name: [])
    else:
        raise MolgaugeError("the table has no column of structures or of text")


def structures(call: Call, table: Table, registry: Registry) -> str:
    """The column's name, once there are cells."""
    texts = table.names(Kind.TEXT)
    if call["column"] or not table.rows:
        return str(call["column"] or texts[0])
    return table.whole(texts).structure_column(None, registry)
