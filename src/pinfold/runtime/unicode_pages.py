"""What the host's Unicode tables say about a character. An instance fetches them a page at a time."""

from typing import cast

from pinfold.dialect.vocabulary import U32, Ptr, Struct, context, text, unbox
from pinfold.runtime import bridge, dicts
from pinfold.runtime.layouts import Bytes
from pinfold.runtime.words import box_short
from pinfold.values.unicode import PAGE_SHIFT
from pinfold.values.word import UNIT


class CharacterRecord(Struct):
    """`lower` and `upper` mean nothing if the traits include `SPECIAL_CASING`."""

    traits: int
    lower: U32
    upper: U32


def record_of(char: int) -> CharacterRecord:
    """The address stays good, since an instance never drops a page."""
    state, number = context(), box_short(char >> PAGE_SHIFT)
    if state.unicode_pages is None:
        state.unicode_pages = dicts.new_dict()
    page = dicts.get(state.unicode_pages, number)
    if page == UNIT:
        page = bridge.call1(text("unicode.page"), number)
        dicts.store(state.unicode_pages, number, page)
    return cast(Ptr[CharacterRecord], unbox(page, Bytes).data)[char & (1 << PAGE_SHIFT) - 1]
