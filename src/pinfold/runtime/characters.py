"""Classes of characters, and the methods of `str` that test for them.

Only ASCII, white space and line breaks are known here. The host has the tables for the rest of Unicode.
"""

from pinfold.dialect.vocabulary import box, builtin, inline, likely, paced, text, ult
from pinfold.runtime import bridge
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.strings import char_at, is_ascii
from pinfold.runtime.unicode_pages import record_of
from pinfold.values.unicode import Trait
from pinfold.values.word import TRUE

CASE_BIT = 0x20

ANY_NUMERAL = Trait.DECIMAL | Trait.DIGIT | Trait.NUMERIC


@inline
def is_digit(char: int) -> bool:
    return ult(char - ord("0"), 10)


@inline
def is_lower(char: int) -> bool:
    return ult(char - ord("a"), 26)


@inline
def is_upper(char: int) -> bool:
    return ult(char - ord("A"), 26)


@inline
def is_letter(char: int) -> bool:
    return is_lower(char | CASE_BIT)


@inline
def is_printable(char: int) -> bool:
    return ult(char - ord(" "), 95)


@inline
def is_space(char: int) -> bool:
    if likely(char < 0x80):
        return char <= ord(" ") and 0x1_F000_3E00 >> char & 1 == 1
    return _is_other_space(char)


def _is_other_space(char: int) -> bool:
    return 0x2000 <= char <= 0x200A or char in (0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)


@inline
def is_line_break(char: int) -> bool:
    return 0x7000_3C00 >> char & 1 == 1 if char < ord(" ") else char in (0x85, 0x2028, 0x2029)


def _ask_host(method: Str, string: Str) -> bool:
    return bridge.call1(method, box(string)) == TRUE


@inline
def has_trait(char: int, traits: int) -> bool:
    """Whether it has any of them."""
    if likely(char < 0x80):
        return (
            (traits & ANY_NUMERAL != 0) & is_digit(char)
            | (traits & Trait.ALPHA != 0) & is_letter(char)
            | (traits & Trait.PRINTABLE != 0) & is_printable(char)
        )
    return record_of(char).traits & traits != 0


@inline
def _consists_of(string: Str, traits: int) -> bool:
    """A single character, which is what a scanner asks about, needs no call."""
    return has_trait(char_at(string, 0), traits) if string.length == 1 else _all_have(string, traits)


def _all_have(string: Str, traits: int) -> bool:
    for index in range(string.length):
        charge(int(index & 7 == 7))
        if not has_trait(char_at(string, index), traits):
            return False
    return string.length > 0


@builtin("str.isdigit")
@inline
def all_digits(self: Str, /) -> bool:
    return _consists_of(self, Trait.DIGIT)


@builtin("str.isdecimal")
def all_decimal(self: Str, /) -> bool:
    return _consists_of(self, Trait.DECIMAL)


@builtin("str.isnumeric")
def all_numeric(self: Str, /) -> bool:
    return _consists_of(self, Trait.NUMERIC)


@builtin("str.isalpha")
@inline
def all_letters(self: Str, /) -> bool:
    return _consists_of(self, Trait.ALPHA)


@builtin("str.isalnum")
@inline
def all_alphanumeric(self: Str, /) -> bool:
    return _consists_of(self, Trait.ALPHA | ANY_NUMERAL)


@builtin("str.isprintable")
def all_printable(self: Str, /) -> bool:
    return self.length == 0 or _all_have(self, Trait.PRINTABLE)


@builtin("str.isidentifier")
def is_identifier(self: Str, /) -> bool:
    if not all_ascii(self):
        return _ask_host(text("str.isidentifier"), self)
    for index in paced(range(self.length)):
        char = self.data[index]
        if not (is_letter(char) or char == ord("_") or index > 0 and is_digit(char)):
            return False
    return self.length > 0


@builtin("str.isspace")
def all_spaces(self: Str, /) -> bool:
    index = 0
    while index < self.length and is_space(char_at(self, index)):
        index += 1
    charge_bulk(index)
    return index == self.length and index > 0


@builtin("str.isascii")
@inline
def all_ascii(self: Str, /) -> bool:
    charge_bulk(self.length)
    return self.ascii or is_ascii(self)


@inline
def _has_one_case(string: Str, upper: bool, method: Str) -> bool:
    if not all_ascii(string):
        return _ask_host(method, string)
    has_lower = has_upper = False
    for index in paced(range(string.length)):
        has_lower |= is_lower(string.data[index])
        has_upper |= is_upper(string.data[index])
    return has_upper == upper and has_lower != upper


@builtin("str.islower")
def all_lower(self: Str, /) -> bool:
    return _has_one_case(self, False, text("str.islower"))


@builtin("str.isupper")
def all_upper(self: Str, /) -> bool:
    return _has_one_case(self, True, text("str.isupper"))


@builtin("str.istitle")
def is_title(self: Str, /) -> bool:
    if not all_ascii(self):
        return _ask_host(text("str.istitle"), self)
    has_letter = in_word = False
    for index in paced(range(self.length)):
        char = self.data[index]
        if is_upper(char) if in_word else is_lower(char):
            return False
        in_word = is_letter(char)
        has_letter |= in_word
    return has_letter
