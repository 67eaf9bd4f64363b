import pytest

from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.library.writing import join_parts, write_part
from zhcorpus.wikitext.write.text import write_text


@pytest.mark.parametrize(("is_partial", "expected"), [(False, "霧溪有條目。嵐山沒有條目。"), (True, "霧溪有條目。")])
def test_a_page_that_a_partial_library_lacks_may_still_exist(tmp_path, is_partial, expected):
    write_part(tmp_path / "part", [], [("雾溪", None)])
    join_parts(tmp_path / "library", [tmp_path / "part"], "zhwiki", {}, {}, is_partial=is_partial)
    library = Library(tmp_path / "library")
    wikitext = "霧溪{{#ifexist:霧溪|有|沒有}}條目。嵐山{{#ifexist:嵐山|有|沒有}}條目。"
    assert write_text(clean_page(wikitext, variant="none", templates=Templates(library))).text == expected
    library.close()
