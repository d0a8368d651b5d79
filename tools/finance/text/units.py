"""The unit and the currency of a table's figures."""

from collections.abc import Iterable

from tools.finance.text.wording import first_named, pattern, plain

_MULTIPLES: dict[float, str] = {
    1: "",
    1000: "thousands of ",
    10**5: "lakhs of ",
    10**6: "millions of ",
    10**7: "crores of ",
    10**9: "billions of ",
}


def unit_in(texts: Iterable[str]) -> int | None:
    """1000 for 千円 or "in thousands", from the first of `texts` that names a unit."""
    about_money = (pattern("about_shares").sub("", plain(text)) for text in texts)
    return next(filter(None, (first_named("units", text) for text in about_money)), None)


def unit_name(unit: float | None, currency: str | None, measure: str = "money") -> str:
    """A name such as "thousands of JPY", "USD a share" or "millions of shares"."""
    currency = currency or "an unnamed currency"
    if measure == "per_share":
        return f"{currency} a share" if unit == 1 else f"hundredths of {currency} a share"
    things = {"money": currency, "shares": "shares"}.get(measure)
    return _MULTIPLES.get(unit or 1, f"{unit or 1:,} ") + things if things else "a ratio"


def split_unit_name(name: str) -> tuple[float, str]:
    """The reverse of `unit_name`: "thousands of JPY" is 1000 and "JPY"."""
    for multiple, words in (_MULTIPLES | {0.01: "hundredths of "}).items():
        if words and name.startswith(words):
            return multiple, name.removeprefix(words)
    number, _, things = name.partition(" ")
    digits = number.replace(",", "")
    return (int(digits), things) if digits.isdecimal() else (1, name)


def currency_in(texts: Iterable[str]) -> str | None:
    """The currency's ISO code, or a bare $ or ¥ if the texts do not name the country."""
    sign = None
    for text in texts:
        code: str | None = first_named("currencies", plain(text))
        if code and code.isalpha():
            return code
        sign = sign or code
    return sign


def whose_currency(sign: str | None, report_text: str) -> str | None:
    """Turn a bare ¥ or $ into an ISO code. For $, use the stated currency or the home country."""
    if sign != "$":
        return "JPY" if sign == "¥" else sign
    text = " ".join(report_text.lower().split())
    for before in text.split("dollar")[:-1]:
        said = pattern("reporting_currency").search(f"{before[-80:]}dollar")
        if said and (code := currency_in([said[1]])) and code.isalpha():
            return code
    return str(first_named("home_dollar", text[:20_000]) or "USD")
