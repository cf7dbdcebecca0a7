"""Which names and CAS numbers can be trusted, and what each stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from molgauge_estimators.names.opsin import Reading, is_one_substance
from molgauge_estimators.names.spelling import name_key
from molgauge_estimators.names.table import has_right_check_digit
from recipes.names.comparing import agreed, canonical, has_stereo, is_neutral, without_stereo
from recipes.names.records import CAS, Record

_STEREO = re.compile(
    r"cis|trans|meso|endo|exo|threo|erythro|\([-+]\)|\([^()]*\b\d*a?[rsez]\b[^()]*\)|\b[dlez]-"
    r"|\da?(alpha|beta)",
    re.IGNORECASE,
)
_GEOMETRY = re.compile(r"(cis|trans|\(\d*[ez]\))-", re.IGNORECASE)
# Trade names are often everyday words. A chemical's ending keeps most of them out.
_TRIVIAL = re.compile(
    r"((\d[\d,']*|[a-z]{1,2}|alpha|beta|gamma|delta|cis|trans|\([-+rsez]\))-)*(?=.{6})([a-z]+ )?"
    r"[a-z]*(ol|[aeyoi]ne|[ai]te|ide|ole|ose|in|al|[^o]il|am|hyde| acid| ether)"
)
_RANK_OF_TRIVIAL = 3
_LOCANTS = re.compile(r"(\d[\d,']*|[omp]|alpha|beta|gamma|delta)-", re.IGNORECASE)
# The registry gave these numbers to mixtures, and to compounds with unstated positions.
_MOSTLY_INDEFINITE = ((1300, 1344), (8000, 9099), (11000, 12999), (61788, 68999))
_OFTEN_INDEFINITE = range(25000, 32000)


class Cleaner:
    """Judges the records by what OPSIN made of every name."""

    def __init__(
        self, records: list[Record], handbook: Mapping[str, str], readings: Mapping[str, Reading]
    ) -> None:
        self.records = {record.cas: record for record in records if canonical(record.smiles)}
        self.handbook, self.readings = handbook, readings
        self.variants: dict[bytes, dict[str, str]] = defaultdict(dict)
        """For a name without locants, a full name for each structure that it fits."""
        geometries = defaultdict(set)
        for name, smiles in self._all_names():
            if (prefix := _LOCANTS.match(name)) and not readings[name].ambiguous:
                rest = name_key(name[prefix.end() :])
                self.variants[rest].setdefault(without_stereo(smiles), name)
            if prefix := _GEOMETRY.match(name):
                side = "cis" in prefix[1].lower() or "z" in prefix[1].lower()
                geometries[name_key(name[prefix.end() :])].add(side)
        self.either_geometry = {key for key, sides in geometries.items() if len(sides) == 2}

    def _all_names(self) -> Iterable[tuple[str, str]]:
        """Each name with the structure of a record that lists it, unless OPSIN disagrees."""
        for cas, record in self.records.items():
            for name in self._names_of(cas):
                read = self.readings[name].smiles
                if smiles := agreed(read, record.smiles) if read else record.smiles:
                    yield name, smiles

    def _names_of(self, cas: str) -> list[str]:
        listed = self.records[cas].names if cas in self.records else []
        return [self.handbook[cas], *listed] if cas in self.handbook else listed

    def systematic_names(self) -> Iterable[tuple[str, str]]:
        """Names on which both agree, with only the stereochemistry that the name states."""
        # Where the handbook's name has locants, or stands alone, OPSIN's word is enough.
        alone = (
            (name, canonical(self.readings[name].smiles))
            for cas, name in self.handbook.items()
            if cas not in self.records or _has_locants(name)
        )
        for name, smiles in (*self._all_names(), *(e for e in alone if is_neutral(e[1]))):
            read, ambiguous = self.readings[name]
            if read and not ambiguous and _is_sound(smiles):
                yield name, smiles

    def disputed_names(self, *, from_handbook: bool) -> Iterable[tuple[str, list[str]]]:
        """Names that OPSIN reads otherwise than they are used: dichloromethylphenylsilane."""
        for cas, record in self.records.items():
            if from_handbook and cas not in self.handbook:
                continue
            for name in self._names_of(cas)[: 1 if from_handbook else None]:
                read, listed = canonical(self.readings[name].smiles), canonical(record.smiles)
                if _has_locants(name) or not (is_neutral(read) and is_neutral(listed)):
                    continue
                if not agreed(read, listed):
                    yield name, [listed, read]

    def ambiguous_names(self) -> Iterable[tuple[str, list[str]]]:
        for name, reading in self.readings.items():
            isomers = sorted(self.variants.get(name_key(name), {}).values(), key=str.lower)
            doubtful = not reading.smiles and len(isomers) > 1 and not _LOCANTS.match(name)
            if isomers and (reading.ambiguous or doubtful):
                yield name, isomers

    def trivial_names(self, *, from_handbook: bool) -> Iterable[tuple[str, str]]:
        """Names that OPSIN cannot check: the handbook's, or those that PubChem lists first."""
        for cas, record in self.records.items():
            if not _is_sound(record.smiles) or self._is_contradicted(record):
                continue
            if from_handbook:
                names = [self.handbook[cas]] if cas in self.handbook else []
            else:
                # A lesser synonym may well be that of another stereoisomer.
                is_plain = cas in self.handbook and not has_stereo(record.smiles)
                lesser = record.names[1:_RANK_OF_TRIVIAL] if is_plain else []
                first = [*record.names[:1], *(n for n in lesser if not _has_locants(n))]
                names = [name for name in first if _TRIVIAL.fullmatch(name)]
            for name in names:
                if not self.readings[name].smiles and (smiles := self._as_named(name, record)):
                    yield name, smiles

    def _as_named(self, name: str, record: Record) -> str:
        """The record's structure, without stereochemistry that the name leaves open."""
        smiles = canonical(record.smiles)
        if _GEOMETRY.search(name) and not has_stereo(smiles):
            return ""
        if _STEREO.search(name):
            return smiles
        if name_key(name) in self.either_geometry:
            return without_stereo(smiles)
        return canonical(re.sub(r"[/\\]", "", smiles)) if _has_locants(name) else smiles

    def _is_contradicted(self, record: Record) -> bool:
        """Whether its first name that OPSIN reads is that of something else."""
        for name in self._names_of(record.cas)[:1]:
            smiles, ambiguous = self.readings[name]
            if smiles and not ambiguous:
                return not agreed(smiles, record.smiles)
        return False

    def cas_numbers(self) -> Iterable[tuple[str, str]]:
        for cas in self.records.keys() | self.handbook.keys():
            smiles = self._registered(cas)
            is_real = CAS.fullmatch(cas) and has_right_check_digit(cas)
            if smiles and is_real and _is_sound(smiles):
                yield cas, smiles

    def _registered(self, cas: str) -> str:
        record, names = self.records.get(cas), self._names_of(cas)
        read, ambiguous = self.readings[names[0]] if names else ("", False)
        if record is None:
            return "" if ambiguous or not is_neutral(read) else canonical(read)
        if self._is_contradicted(record):
            # Without locants it is the name that is loose, if the record's other names hold.
            loose = cas in self.handbook and not _has_locants(names[0])
            others = (self.readings[name].smiles for name in names[1:])
            holds = loose and any(agreed(each, record.smiles) for each in others if each)
            return canonical(record.smiles) if holds else ""
        if cas not in self.handbook and (ambiguous or self._may_be_indefinite(record)):
            return ""
        # PubChem files the number of "2-hexene" under one isomer, and cis-decalin's under neither.
        if read and not ambiguous and (cas in self.handbook or not has_stereo(read)):
            return agreed(read, record.smiles)
        if cas in self.handbook:
            return self._as_named(names[0], record)
        return canonical(record.smiles)

    def _may_be_indefinite(self, record: Record) -> bool:
        """Whether the number may be that of a mixture, which PubChem files under one component."""
        serial = int(record.cas.split("-")[0])
        if serial in _OFTEN_INDEFINITE:
            return bool(record.other_cas) or any(self.readings[n].ambiguous for n in record.names)
        return any(low <= serial <= high for low, high in _MOSTLY_INDEFINITE)


def _is_sound(smiles: str) -> bool:
    """A radical or a lone ion has usually lost a hydrogen, and could not be predicted anyway."""
    return is_one_substance(smiles) and ("." in smiles or is_neutral(smiles))


def _has_locants(name: str) -> bool:
    return bool(re.search(r"\d", name))
