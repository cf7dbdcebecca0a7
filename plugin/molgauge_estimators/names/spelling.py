"""One key for all the ways in which people type a name."""

import re
import unicodedata

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ω": "omega"}  # noqa: RUF001
_TYPOGRAPHY = str.maketrans(
    _GREEK
    | {letter.upper(): name for letter, name in _GREEK.items()}
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u2032", "'")
    | dict.fromkeys("\u00ad\u200b\ufeff")
    | {"±": "+/-"}
)
_DOTTED_GREEK = re.compile(rf"\.({'|'.join(_GREEK.values())})\.")
_RACEMIC = re.compile(r"^(\(\.?\+/?-\.?\)|rac)[- ]|, \(\.?\+/?-\.?\)-?$")
# Phenyl acetate is not phenylacetate, nor is ethyl hexyl ether ethylhexyl ether.
_SPACE_THAT_COUNTS = re.compile(r"(?<=yl) (?=\S+ (?!acid)|.*[ai]te$)")
# Nor is m-ethylphenol methylphenol.
_HYPHEN_THAT_COUNTS = re.compile(r"(?<=\d)[- ](?=\d)|(?<=\bm)[- ](?=eth)")
_PUNCTUATION = bytes.maketrans(b"[]{}\t\n", b"()() -")


def plain(name: str) -> str:
    """The name with Greek letters spelt out, ordinary dashes, single spaces and no (±).

    >>> plain("γ–Butyrolactone ")
    'gamma-Butyrolactone'
    """  # noqa: RUF002
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name).translate(_TYPOGRAPHY)
    if "." in name:
        name = _DOTTED_GREEK.sub(r"\1", name)
    name = " ".join(name.split())
    return _RACEMIC.sub("", name) if "+" in name or name.startswith("rac") else name


def name_key(name: str) -> bytes:
    """The name without what cannot change its meaning: case, most gaps, the shape of brackets.

    >>> name_key("N,N-Dimethyl formamide"), name_key("Ethyl  Acetate")
    (b'n,ndimethylformamide', b'ethyl acetate')
    """
    name = plain(name).lower().replace("sulph", "sulf")
    if name.startswith("poly"):
        return name.encode(errors="replace").translate(None, b" -()[]")
    # Gaps that count are hidden as a tab or a newline while the others are deleted.
    if "yl " in name:
        name = _SPACE_THAT_COUNTS.sub("\t", name)
    name = _HYPHEN_THAT_COUNTS.sub("\n", name)
    return name.encode(errors="replace").translate(_PUNCTUATION, b" -")
