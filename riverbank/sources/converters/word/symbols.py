"""Maps the characters of the Symbol and Wingdings fonts, which have encodings of their own, to Unicode."""

from string import ascii_letters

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
UNKNOWN = "\ufffd"


def symbol(font: str, code: int) -> str:
    """Word may store a font's code in the private use area, from U+F000."""
    is_own = code < 0x100 or 0xF000 <= code < 0xF100
    if is_own and (code > 0xFF or font.lower().startswith(("symbol", "wingdings", "webdings"))):
        return FONTS.get(font.lower(), {}).get(code & 0xFF, UNKNOWN)
    return chr(code)
