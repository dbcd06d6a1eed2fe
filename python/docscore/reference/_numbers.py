"""The `numbers` step: English, Japanese and Chinese numerals as plain digits."""

import re
from fractions import Fraction
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_SMALL_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

CARDINALS = {word: value for value, word in enumerate(_SMALL.split())}
CARDINALS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
ORDINALS = {word: value for value, word in enumerate(_SMALL_ORDINALS.split())}
ORDINALS |= {word[:-1] + "ieth": CARDINALS[word] for word in _TENS.split()}
SCALES = {"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9}
SCALES |= {"trillion": 12}
HAN_DIGITS = {char: str(value) for value, char in enumerate("〇一二三四五六七八九")}
HAN_DIGITS |= {"零": "0", "两": "2", "兩": "2"}
HAN_SCALES = {"十": 1, "百": 2, "千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "兆": 12}

_NARROW = str.maketrans(
    "０１２３４５６７８９，．ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789,.abcdefghijklmnopqrstuvwxyz"
)
_LETTER = "0-9a-zÀ-ɏ"
_GROUPED = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_LITERAL = re.compile(
    r"(?<=[0-9]\.)[0-9]+"  # a later part of 1.2.3
    rf"|(?:(?<![0-9],)(?:{_GROUPED})(?![0-9]|,[0-9])|[0-9]+|(?<![^\s($-])(?=\.[0-9]))"
    r"(?:\.[0-9]+(?![0-9]|\.[0-9]))?"
)
_WORD = re.compile(rf"[a-z]+(?![{_LETTER}])")
_HAN_ROW = re.compile("[零〇一二三四五六七八九]{2,}")
_HAN_FRACTION = re.compile("点([零〇一二三四五六七八九]{1,6})(?![零〇一二三四五六七八九十分])")
_PLACES, _TOO_LARGE = 6, 10**24


class Numeral(NamedTuple):
    digits: str
    suffix: str  # "%" or an ordinal's ending, if the numeral implies one
    end: int


class _Part(NamedTuple):
    value: Fraction
    room: int  # what follows must be below 10 ** room; nothing may follow at 0
    end: int


def numbers(text: str) -> str:
    """Rewrite each numeral of `text` in plain digits."""
    out, at, narrow = "", 0, text.translate(_NARROW)
    while at < len(text):
        numeral = read(narrow, at)
        is_seconds = narrow.startswith("second", at) and re.fullmatch("[0-9][ -]", out[-2:])
        if numeral is None or is_seconds:
            out, at = out + text[at], at + 1
            continue
        # Two numbers must not run into one.
        if re.search(r"[0-9]\Z" if "0" <= narrow[at] <= "9" else r"[0-9][.,]?\Z", out[-2:]):
            out += " "
        out, at = out + numeral.digits + numeral.suffix, numeral.end
    return out


def read(text: str, at: int) -> Numeral | None:
    """The numeral that starts at `at`, in lowercase text with narrow digits."""
    if text.startswith("百分之", at) and (numeral := _read_plain(text, at + 3)):
        return numeral._replace(suffix="%")
    return _read_plain(text, at)


def _read_plain(text: str, at: int) -> Numeral | None:
    if "a" <= text[at : at + 1] <= "z":
        return None if re.match(f"[{_LETTER}]", text[at - 1 : at]) else _english(text, at, [])
    digits, end = _digits(text, at)
    if not digits:
        return _han(text, at, [])
    alone, value = Numeral(digits, "", end), _value(digits)
    if value is None:
        return alone
    start, after = _Part(value, 0, end), end + text.startswith(" ", end)
    # Across a space, 千 and 百 more often start a name: 2020 千葉.
    is_large = any(HAN_SCALES.get(char, 0) >= 4 for char in text[after : after + 2])
    longer = _han(text, after if is_large else end, [start]) or _english(text, after, [start])
    return longer or alone


def _digits(text: str, at: int) -> tuple[str, int]:
    """A number written digit by digit: 1,200.50 or 二〇二四."""
    if row := _HAN_ROW.match(text, at):
        return "".join(HAN_DIGITS[char] for char in row[0]), row.end()
    literal = _LITERAL.match(text, at)
    if not literal or not literal[0]:
        return "", at
    whole, _, fraction = literal[0].replace(",", "").partition(".")
    return f"{whole or 0}.{fraction.rstrip('0')}".rstrip("."), literal.end()


def _value(digits: str) -> Fraction | None:
    whole, _, fraction = digits.partition(".")
    return Fraction(digits) if len(whole) <= 12 and len(fraction) <= _PLACES else None


def _han(text: str, at: int, parts: list[_Part]) -> Numeral | None:
    given = list(parts)
    while at < len(text):
        char, is_open = text[at], not parts or parts[-1].room > 0
        if char in HAN_SCALES and not text.startswith(("千米", "千克", "千瓦", "百分"), at):
            at += 1
            went_on = _multiply(parts, HAN_SCALES[char], at, alone=HAN_SCALES[char] <= 3)
        elif char in "零〇" and parts and is_open and text[at + 1 : at + 2] in HAN_DIGITS:
            at, went_on = at + 1, True
        elif char in HAN_DIGITS and is_open:
            at += 1
            went_on = _add(parts, Fraction(HAN_DIGITS[char]), 0, at)
        elif "0" <= char <= "9" and parts and is_open:
            digits, at = _digits(text, at)
            value = _value(digits)
            went_on = value is not None and _add(parts, value, 0, at)
        elif parts not in ([], given) and (fraction := _HAN_FRACTION.match(text, at)):
            at = fraction.end()
            went_on = _add_fraction(parts, "".join(HAN_DIGITS[c] for c in fraction[1]), at)
        else:
            break
        if not went_on:
            break
    return None if parts == given else _total(parts, ordinal=False)


def _english(text: str, at: int, parts: list[_Part]) -> Numeral | None:
    given, ordinal = list(parts), False
    while not ordinal and (found := _WORD.match(text, at)):
        word, end = found[0], found.end()
        if word in SCALES:
            went_on = _multiply(parts, SCALES[word], end, alone=False)
        elif word == "second" and parts and text[at - 1] == " ":
            break  # thirty second
        elif word in CARDINALS or word in ORDINALS:
            value = (CARDINALS | ORDINALS)[word]
            went_on = (value > 0 or not parts) and _add(parts, Fraction(value), value >= 20, end)
            ordinal = went_on and word in ORDINALS
        elif word == "point" and parts not in ([], given):
            digits, end = _spelled_digits(text, end)
            went_on = bool(digits) and _add_fraction(parts, digits, end)
        elif word == "a" and not parts:
            scale = _WORD.match(text, end + 1)
            went_on = text.startswith(" ", end) and scale is not None and scale[0] in SCALES
            went_on = went_on and _add(parts, Fraction(1), 0, end)
        else:
            went_on = word == "and" and bool(parts) and parts[-1].room > 1
            went_on = went_on and parts[-1].end + 1 == at
        if not went_on or not text.startswith((" ", "-"), end):
            break
        at = end + 1
    return None if parts == given else _total(parts, ordinal=ordinal)


def _spelled_digits(text: str, at: int) -> tuple[str, int]:
    digits = ""
    while len(digits) < _PLACES and text.startswith(" ", at):
        word = _WORD.match(text, at + 1)
        if not word or CARDINALS.get(word[0], 10) > 9:
            break
        digits, at = digits + str(CARDINALS[word[0]]), word.end()
    return digits, at


def _add(parts: list[_Part], value: Fraction, room: int, end: int) -> bool:
    fits = not parts or (parts[-1].room > 0 and value < 10 ** parts[-1].room)
    if fits:
        parts.append(_Part(value, room, end))
    return fits


def _add_fraction(parts: list[_Part], digits: str, end: int) -> bool:
    if parts[-1].value.denominator > 1:
        return False
    parts.append(_Part(Fraction("0." + digits), 0, end))
    return True


def _multiply(parts: list[_Part], power: int, end: int, *, alone: bool) -> bool:
    """Scale the smaller parts at the end. If they then do not fit, they start the next number."""
    smaller = []
    while parts and parts[-1].room < power:
        smaller.append(parts.pop())
    value = sum((part.value for part in smaller), Fraction(not smaller)) * 10**power
    if value >= _TOO_LARGE:
        parts.extend(reversed(smaller))
        return False
    return (alone or bool(smaller)) and _add(parts, value, power, end)


def _total(parts: list[_Part], *, ordinal: bool) -> Numeral:
    whole, fraction = divmod(int(sum(part.value for part in parts) * 10**_PLACES), 10**_PLACES)
    digits = f"{whole}.{f'{fraction:06}'.rstrip('0')}".rstrip(".")
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if whole % 100 // 10 == 1 else whole % 10, "th")
    return Numeral(digits, ending if ordinal else "", parts[-1].end)
