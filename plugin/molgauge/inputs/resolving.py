"""From cells to structures: as they are written, or else by name."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from rdkit import rdBase

from molgauge.contract import Refusal, Resolver
from molgauge.contract.faults import by_halves
from molgauge.registry import Registry
from molgauge_structures import BadStructure, NotAStructure, Structure, read_structure

PLUS = " + "
_LONGEST_NAME = 2000
_DOTTED = re.compile(r"(?!InChI)[\w()\[\]=#@+\-/\\%.]{1,2000}", re.ASCII)


def read_cells(cells: Sequence[object], resolvers: Sequence[Resolver]) -> list[Structure | Refusal]:
    """What each cell holds. Text is a name only if it is no structure; ` + ` joins a blend."""
    texts = dict.fromkeys(cell for cell in cells if isinstance(cell, str))
    blends = {text: text.split(PLUS) for text in texts if PLUS in text and _may_be_name(text)}
    pieces = [text for text in texts if text not in blends] + [*each for each in blends.values()]
    with rdBase.BlockLogs():
        found = _read_texts(pieces, {*each for each in blends.values()}, resolvers)
        found |= {text: _blend(each, found) for text, each in blends.items()}
        return [found[cell] if isinstance(cell, str) else _read(cell) for cell in cells]


def written(found: Structure | Refusal) -> str | None:
    """As canonical SMILES, the components in the order given."""
    if isinstance(found, Refusal):
        return None
    # A salt has a dot of its own.
    return (PLUS if any("." in each for each in found.labelled) else ".").join(found.labelled)


def recogniser(registry: Registry | None) -> Callable[[str], bool]:
    """Tells whether a text is a name that some resolver knows, be it an ambiguous one."""

    def recognise(text: str) -> bool:
        return any(
            each.recognises(text) if each.recognises else _is_settled(_asked(each, [text])[text])
            for each in (registry or Registry.installed()).resolvers
        )

    return recognise


def _read_texts(
    texts: list[str], components: set[str], resolvers: Sequence[Resolver]
) -> dict[str, Structure | Refusal]:
    found: dict[str, Structure | Refusal] = {}
    names = []
    for text in dict.fromkeys(texts):
        try:
            is_of_blend = "." in text or text in components
            found[text] = (is_of_blend and _by_parts(text)) or read_structure(text)
        except BadStructure as error:
            found[text] = Refusal(str(error))
            if isinstance(error, NotAStructure) and _may_be_name(text):
                names.append(text)
    homonyms = frozenset[str]().union(*(resolver.homonyms for resolver in resolvers))
    for text in homonyms.intersection(found):
        if isinstance(structure := found[text], Structure):
            note = f"{text} was read as SMILES, not as a formula or an abbreviation"
            found[text] = structure._replace(notes=(*structure.notes, note))
    for text, answer in _resolved(names, resolvers).items():
        if answer is not None:
            found[text] = _read(answer) if isinstance(answer, str) else answer
    return found


def _by_parts(text: str) -> Structure | None:
    """If each part between dots is a structure by itself, as an ion or half a ring is not."""
    if not _DOTTED.fullmatch(text):
        return None
    parts = [each for part in text.split(".") if isinstance(each := _component(part), Structure)]
    return _together(parts) if len(parts) > text.count(".") else None


@lru_cache(maxsize=20_000)
def _component(smiles: str) -> Structure | Refusal:
    """A table of blends repeats its components from one batch to the next."""
    return _read(smiles)


def _resolved(texts: list[str], resolvers: Sequence[Resolver]) -> dict[str, str | Refusal | None]:
    """The first structure or final refusal, and else the first refusal."""
    answers: dict[str, str | Refusal | None] = dict.fromkeys(texts)
    for resolver in resolvers:
        texts = [text for text in texts if not _is_settled(answers[text])]
        for text, answer in _asked(resolver, texts).items():
            answers[text] = answer if _is_settled(answer) else answers[text] or answer
    return answers


def _asked(resolver: Resolver, texts: list[str]) -> dict[str, str | Refusal | None]:
    def ask(rows: Sequence[int]) -> dict[str, str | Refusal | None]:
        some = [texts[row] for row in rows]
        return dict(zip(some, resolver.resolve([text.strip() for text in some]), strict=True))

    pieces, faults = by_halves(lambda rows: ask(rows.tolist()), len(texts))
    failed = {texts[row]: Refusal(f"{resolver.name} failed: {why}") for row, why in faults.items()}
    return {**piece for _, piece in pieces} | failed


def _is_settled(answer: str | Refusal | None) -> bool:
    return answer.final if isinstance(answer, Refusal) else isinstance(answer, str)


def _may_be_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and "\n" not in text.strip()


def _read(cell: object) -> Structure | Refusal:
    try:
        return read_structure(cell)
    except BadStructure as error:
        return Refusal(str(error))


def _blend(texts: list[str], found: dict[str, Structure | Refusal]) -> Structure | Refusal:
    structures = []
    for text in texts:
        if isinstance(structure := found[text], Refusal):
            return Refusal(f"{text.strip() or 'one component'}: {structure.reason}")
        structures.append(structure)
    return _together(structures)


def _together(structures: list[Structure]) -> Structure:
    return Structure(*(sum(fields, ()) for fields in zip(*structures, strict=True)))
