import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from zhcorpus.native.codepoints import to_codes, to_text


@given(st.text(st.sampled_from("\0a é雾𠮷\ud83d\ude00\ufeff\U0010ffff")))
@example("")
@example("a\0\0")
def test_any_text_becomes_its_code_points_and_comes_back(text):
    codes = to_codes(text)
    assert codes.tolist() == list(map(ord, text))
    assert to_text(codes) == text


@pytest.mark.parametrize("value", [None, 5, float("nan"), b"abcd", ["a"]])
def test_what_is_not_text_is_refused(value):
    with pytest.raises(TypeError, match="must be a str"):
        to_codes(value)
