import pytest
from support.wikis import as_templates, wiki_of

from zhcorpus import clean


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("m=4|s=5", "4:05"),
        ("h=1|m=2|s=3.5", "1:02:03.5"),
        ("|4|37", "4:37"),
        ("1|20|5", "1:20:05"),
        ("s=45", "0:45"),
        ("m=3", "3:00"),
        ("4:37", "4:37"),
    ],
)
def test_a_duration_reads_as_a_clock_does_with_or_without_the_dump(arguments, expected):
    wikitext = f"全長{{{{Duration|{arguments}}}}}。"
    with wiki_of(as_templates({"Duration": "{{#invoke:hms|main}}"})) as wiki:
        assert wiki.clean(wikitext) == clean(wikitext) == f"全长{expected}。"
