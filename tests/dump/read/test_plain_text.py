from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhcorpus.dump.read.plain_text import plain_text

SOUND = ["雾", "𠮷", "a", "\n", "\t", "\x7f", "\x85", '"', "]]", ";", "lt;", "amp;", "&lt;", "&gt;", "&amp;", "&quot;"]
FOR_THE_PARSER = [b"&", b"&#65;", b"&apos;", b"&nbsp;", b"\r", b"\0", b"\x1f", b"]]>", b"\xff", b"\xe9\x9b"]
FOR_THE_PARSER += [character.encode(errors="surrogatepass") for character in "\ud800\ufffe\uffff"]


@given(st.lists(st.sampled_from(SOUND)).map("".join))
def test_what_mediawiki_writes_is_read_as_a_parser_reads_it(xml):
    assert plain_text(xml.encode()) == (fromstring(f"<a>{xml}</a>").text or "")


@settings(max_examples=500)
@given(st.lists(st.sampled_from([piece.encode() for piece in SOUND] + FOR_THE_PARSER), max_size=5).map(b"".join))
def test_no_text_is_read_that_a_parser_would_refuse_or_read_differently(xml):
    text = plain_text(xml)
    assert text is None or text == (fromstring(b"<a>" + xml + b"</a>").text or "")


@pytest.mark.parametrize("piece", FOR_THE_PARSER)
def test_anything_else_is_left_to_the_parser(piece):
    assert plain_text(b"a" + piece + b"b") is None
