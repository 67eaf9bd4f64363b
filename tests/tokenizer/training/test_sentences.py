from zhcorpus.native.codepoints import to_text
from zhcorpus.tokenizer.training.sentences import SentenceSampler


def test_boilerplate_in_markdown_loses_its_words_and_keeps_its_signs():
    article = "## 历年人口统计资料\n\n| 年份 | 常住人口 | 户籍人口 |\n| --- | --- | --- |\n- 国家：中华人民共和国\n"
    kept = to_text(SentenceSampler(1000).keep(article * 100, share=1.0, drop_repeats=True))
    assert [kept.count(words) < 10 for words in ("历年人口", "常住人口", "共和国")] == [True] * 3
    assert [kept.count(signs) for signs in ("## ", " |\n| --- | --- | --- |\n- ")] == [100, 100]
