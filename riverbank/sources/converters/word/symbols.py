"""Maps the characters of the Symbol and Wingdings fonts, which have encodings of their own, to Unicode."""

from functools import lru_cache
from string import ascii_letters

from riverbank.text.ticks import MARK

_SYMBOL = (
    {ord(one): one for one in " !#%&()+,./0123456789:;<=>?[]_{|}-"}
    | dict(zip(map(ord, ascii_letters), "αβχδεφγηιϕκλµνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
    | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA0))
    | dict(enumerate("®©™∏√", 0xD2))
    | dict(enumerate("®©™∑", 0xE2))
    | {0x7E: "~", 0xBE: "—", 0xDE: "⇒"}
)
_WINGDINGS = dict(enumerate("✗✓☒☑", 0xFB)) | {0x20: " ", 0x4A: "☺", 0x6C: "•", 0x6F: "☐", 0x78: "☒", 0x9F: "•"}
_WINGDINGS |= {0xA7: "▪", 0xA8: "☐", 0xD8: "➢", 0xDF: "←", 0xE0: "→", 0xE8: "→"}
FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}
_TICKS = {
    "wingdings": {0xFB: "✗", 0xFC: "✓", 0xFE: "☑"},
    "wingdings2": {0x4F: "✗", 0x50: "✓", 0x52: "☑"},
    "webdings": {0x61: "✓", 0x72: "✗"},
    "zapfdingbats": dict(enumerate("✓✔✕✖✗✘", 0x33)),
}
UNKNOWN = "\ufffd"


def symbol(font: str, code: int) -> str:
    """Word may store a font's code in the private use area, from U+F000."""
    is_own = code < 0x100 or 0xF000 <= code < 0xF100
    if is_own and (code > 0xFF or font.lower().startswith(("symbol", "wingdings", "webdings"))):
        return (FONTS.get(font.lower()) or _ticks_of(font)).get(code & 0xFF, UNKNOWN)
    return chr(code)


def with_ticks(font: str, text: str) -> str:
    """Replaces the letters that the font draws as ticks and crosses."""
    ticks = _ticks_of(font)
    return text.translate(ticks | {0xF000 + code: sign for code, sign in ticks.items()}) if ticks else text


def bullet_sign(font: str, bullet: str) -> str:
    """Returns a bullet that is a tick or a cross, and "" for any other."""
    sign = with_ticks(font, bullet)
    return sign if MARK.fullmatch(sign) else ""


@lru_cache(maxsize=256)
def _ticks_of(font: str) -> dict[int, str]:
    """A PDF has a font's name as in "ABCDEF+Wingdings-Regular"."""
    return _TICKS.get(font.rpartition("+")[2].lower().replace(" ", "").removesuffix("-regular"), {})
