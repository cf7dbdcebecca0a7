"""Names that no table holds, put to OPSIN. What it would have to guess is refused."""

import re
from collections.abc import Sequence
from subprocess import CalledProcessError

from molgauge import Refusal
from molgauge_estimators.names import opsin
from molgauge_estimators.names.spelling import plain

# A faulty SMILES has none of these letters outside brackets, and keeps its own explanation.
_WORD = re.compile(r"(?i:[aeuy][a-z]{2}|[a-z]{2}[aeuy])|^[^\[]*[ad-gi-kmqt-z]")
# Java is not started for cells such as "missing" or "none".
_CHEMICAL = re.compile(
    r"(?=.{6}).*([aeyio]ne|ol|ole|al|[ai]te|[iy]de|ile|ime|[aei]n|ose|acid|ether|yl|urea|am|il)\b",
    re.IGNORECASE,
)
_HYDRIDE = "(silane|germane|stannane|borane|phosphine|phosphane|arsine)"
# Loose names that OPSIN reads, without a warning, otherwise than chemists mean them.
_LOOSE = (
    rf"[a-z]*(chloro|fluoro|bromo|iodo|oxy)(?!di|tri)[a-z]+yl[a-z]*{_HYDRIDE}",  # dichloromethyl-
    rf"[a-z]*yl[a-z]+oxy{_HYDRIDE}",  # diphenylmethoxyphosphine
    r"\S+yl \S+yl (fluoride|chloride|bromide)",  # ethyl malonyl chloride
    r".*ylthio[a-z]+(ate|ic acid)",  # ethyl 3-methylthiopropionate
    r"(?![os]-)\S+yl thio(?!cyanate|glycolate)[a-z]+ate",  # furfuryl thioacetate
    r".*ylacetylacetate|.*yl \S*hydroxamate|.*peroxy .*carbonate",
    r".*(oyl|crotonyl|pantothenyl) (alcohol|.*ether)",  # an acyl's name for an alkyl
    r".*(benzocyclobuten|ylcyclopentadien).*",  # where the hydrogens sit is a matter of custom
)
_IS_LOOSE = re.compile("|".join(_LOOSE), re.IGNORECASE).fullmatch
_SYSTEMATIC = re.compile(
    r"(?=.*(\d'?-[a-z(\[]|yl\)? ?[a-z(]))"  # a locant or a substituent
    r".*[a-z-](ane|ene|yne|ol|ole|one|al|[ai]te|ide|ine|ile|[ai]n|ic acid|ether)",
    re.IGNORECASE,
)
_UNKNOWN = "not a known name"
_NOT_READ = Refusal(f"{_UNKNOWN}; give the CAS number or a SMILES")


def resolve(texts: Sequence[str]) -> list[str | Refusal | None]:
    """For each text a SMILES, or why it has none, or None if it cannot be a name."""
    words = {text: plain(text) for text in texts if _WORD.search(text)}
    names = {text: name for text, name in words.items() if _CHEMICAL.match(name)}
    answers: dict[str, str | Refusal] = dict.fromkeys(words, _NOT_READ)
    answers.update(zip(names, _read(list(names.values())) if names else (), strict=True))
    return [answers.get(text) for text in texts]


def looks_systematic(text: str) -> bool:
    """Whether a text is spelt like a systematic name. Java takes too long to ask for each cell."""
    return bool(_SYSTEMATIC.fullmatch(plain(text)))


def _read(names: list[str]) -> list[str | Refusal]:
    if reason := opsin.why_unavailable():
        return [Refusal(f"{_UNKNOWN}; {reason}")] * len(names)
    try:
        return list(map(_answer, names, opsin.read_names(names), strict=True))
    except CalledProcessError as error:
        said = " ".join(error.output.split())[:200]
        return [Refusal(f"{_UNKNOWN}; systematic names need Java, which failed: {said}")] * len(
            names
        )


def _answer(name: str, reading: opsin.Reading) -> str | Refusal:
    if not reading.smiles:
        return _NOT_READ
    if reading.ambiguous or _IS_LOOSE(name):
        reason = "this name fits more than one structure; add its locants or brackets"
        return Refusal(reason, final=True)
    if not opsin.is_one_substance(reading.smiles):
        return Refusal("a hydrate, an acid salt or several substances; join a blend with ' + '")
    return reading.smiles
