from zhcorpus.corpus.tally import LossTally
from zhcorpus.wikitext.cleaner import clean_page

TEXTS = [
    "甲是山。<ref name=a/>",
    "乙是山（{{某}}）。",
    "丙是山。<ref>書</ref>它高{{某}}米。",
    "丁有{{某}}人。<ref>報</ref>",
]


def test_the_examples_are_the_same_wherever_the_shards_are_cut(tmp_path):
    for cut in range(len(TEXTS) + 1):
        paths = [tmp_path / "first", tmp_path / "second"]
        for path, texts in zip(paths, (TEXTS[:cut], TEXTS[cut:]), strict=True):
            shard = LossTally()
            for text in texts:
                shard.add_page(clean_page(text).losses, text[0])
            shard.write(path)
        total = LossTally()
        total.read(paths)
        found = {name: (lost.uses, lost.example, lost.words) for (_, name), lost in total.lost.items()}
        assert found == {"<ref>": (3, "丙", "書"), "某": (3, "丙", "它高{{某}}米。")}
