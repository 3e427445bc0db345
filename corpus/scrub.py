"""Replaces what identifies a person with placeholders. Free of Django."""

import re

MENTION, EMAIL, PHONE, CPF = "[usuário]", "[e-mail]", "[telefone]", "[CPF]"

# Each pattern starts only at the start of a run, so that matching stays linear.
_EMAIL = re.compile(r"(?<![\w.%+-])[\w.%+-]+@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")
_HANDLE = r"@\w+(?:[.-]\w+)*"
_FEDERATED_MENTION = re.compile(rf"(?<!\w){_HANDLE}@[\w-]+(?:\.[\w-]+)+")
# Inside a word, @ is usually a letter ("amig@s", "p@lavra"). Three or more characters after a
# word of three or more are a mention that lacks its space.
_MENTION = re.compile(rf"(?<!\w)(?:{_HANDLE})+|(?<=\w{{3}})(?=@\w{{4}})(?:{_HANDLE})+")
_PROFILE_LINK = re.compile(
    r"\b((?:twitter|x|instagram|facebook|fb)\.com/|t\.me/|bsky\.app/profile/|linkedin\.com/in/)"
    r"(?!(?:i|p|reel|watch|share|hashtag|search|groups)\b)[\w.:-]*\w(?:\?id=\d+)?",
    re.IGNORECASE,
)

_LONG_NUMBER = re.compile(r"\d(?:[ .()/-]{0,3}\d){7}")
_CPF = re.compile(
    r"(?P<named>\bcpf\b[^\d\n]{0,12})?(?<!\d)(?<!\d[.,])"
    r"(?P<number>\d{3}[. ]?\d{3}[. ]?\d{3}(?P<dash> ?- ?|[./ ])?\d\d)(?!\d|[.,]\d)",
    re.IGNORECASE,
)
_AREA = r"(?:1[1-9]|2[12478]|3[1-578]|4[1-9]|5[1345]|6[1-9]|7[134579]|8[1-9]|9[1-9])"
_PHONE = re.compile(
    r"(?P<named>\b(?:tel|telefone|fone|cel|celular|zap|whats|whatsapp|wpp|lig(?:a|ue|ar))\b"
    r"[^\d\n(+]{0,15})?"
    r"(?P<money>(?:R|US)?\$ ?)?(?<!\d)(?<!\d[.,])(?P<number>"
    r"\+(?!55)\d{1,3}[ .-]?\(?\d{2,4}\)?(?:[ .-]?\d{2,4}){2,4}"
    rf"|(?:\+?55[ .-]?)?(?P<area>\(0?{_AREA}\) ?-? ?|0?{_AREA}[ .-]?)?"
    r"(?P<mobile>9[ .-]?)?(?P<first>[2-9]\d{3})(?P<dash> ?- ?|[ .])?(?P<last>\d{4})"
    r")(?!\d|[.,]\d)",
    re.IGNORECASE,
)


def scrub(text: str) -> str:
    """The text without mentions, e-mail addresses, phone numbers or CPFs."""
    if "@" in text:
        text = _FEDERATED_MENTION.sub(MENTION, text)
        text = _MENTION.sub(MENTION, _EMAIL.sub(EMAIL, text))
    if "/" in text:
        text = _PROFILE_LINK.sub(rf"\1{MENTION}", text)
    if _LONG_NUMBER.search(text):
        text = _PHONE.sub(_hide_phone, _CPF.sub(_hide_cpf, text))
    return text


def _hide_cpf(match: re.Match[str]) -> str:
    punctuated = match["number"].count(".") >= 2 and match["dash"]
    if match["named"] or punctuated or _has_cpf_check_digits(match["number"]):
        return (match["named"] or "") + CPF
    return match[0]


def _has_cpf_check_digits(number: str) -> bool:
    digits = [int(character) for character in number if character.isdecimal()]
    return all(
        sum(d * (place + 1 - i) for i, d in enumerate(digits[:place])) * 10 % 11 % 10
        == digits[place]
        for place in (9, 10)
    )


def _hide_phone(match: re.Match[str]) -> str:
    if match["money"] or not (match["named"] or _looks_like_a_phone(match)):
        return match[0]
    return (match["named"] or "") + PHONE


def _looks_like_a_phone(match: re.Match[str]) -> bool:
    if match["number"][0] in "+(":
        return True
    first, last = match["first"], match["last"]
    years = first[:2] == last[:2] == "20"
    if (years and not match["mobile"]) or (first.endswith("00") and last.endswith("00")):
        return False  # "2018-2022", "3000-4000", "90000000000"
    return bool(match["mobile"] or match["area"] or "-" in (match["dash"] or ""))
