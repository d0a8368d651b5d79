"""Fonts that show signs in place of letters. In Symbol, "m" is the Greek letter for micro."""

# ruff: noqa: RUF001 (Greek letters and signs look like Latin ones)

from tools.files.documents.marks import TICKED, UNKNOWN_SIGN, UNTICKED

_SYMBOL = {chr(code): chr(code) for code in range(0x21, 0x7F)}
_SYMBOL |= zip("abcdefghijklmnopqrstuvwxyz", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)
_SYMBOL |= zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)
_SYMBOL |= zip("\"$'-@\\^~\xf1\xf2", "∀∃∋−≅∴⊥∼⟩∫", strict=True)
_SYMBOL |= zip(
    map(chr, range(0xA1, 0xE6)),
    "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    strict=True,
)
FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict.fromkeys("þýx", TICKED) | dict.fromkeys("¨opqr", UNTICKED),
    "wingdings 2": dict.fromkeys("RSTQ", TICKED) | dict.fromkeys("£*", UNTICKED),
    "wingdings 3": {},
    "webdings": {"a": "✓", "r": "✗"},
}
FONTS["wingdings"] |= zip("üûßàáâçè§lnuJL«", "✓✗←→↑↓←→▪●■◆☺☹★", strict=True)
FONTS["wingdings 2"] |= {"P": "✓", "O": "✗"}


def in_font(text: str, font: str) -> str:
    """`text` as it looks in `font`, sign for letter. Office may add 0xF000 to such a letter."""
    signs = FONTS.get(font.lower())
    if signs is None:
        return text
    codes = (code - 0xF000 if 0xF020 <= code <= 0xF0FF else code for code in map(ord, text))
    return "".join(
        signs.get(chr(code), UNKNOWN_SIGN) if 0x20 < code <= 0xFF and code != 0xA0 else chr(code)
        for code in codes
    )
