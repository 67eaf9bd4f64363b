from support.dumps import invented_pages, page
from support.releases import make_release


def test_added_changed_and_removed_articles_are_counted(tmp_path):
    pages = invented_pages(30)
    old = make_release(tmp_path, "2026-11-01", pages, vocab_size=900).manifest
    edited = [page(3, "改", "改過了。"), *pages[3:], *invented_pages(4, 31)]
    new = make_release(tmp_path, "2026-12-01", edited, vocab_size=900).manifest
    changes = new.comparison
    assert (changes.previous, changes.added, changes.changed, changes.removed) == (old.name, 4, 1, 2)
    assert changes.text_bytes_change == new.counts.text_bytes - old.counts.text_bytes
    assert changes.vocabulary.moved_ids > 0 and changes.shrank is None


def test_an_empty_corpus_is_compared_too(tmp_path):
    make_release(tmp_path, "2026-11-01", no_train=True)
    empty = make_release(tmp_path, "2026-12-01", [page(1, "空", "{{Infobox}}")], no_train=True)
    assert empty.manifest.comparison.removed == 20
    assert empty.shrank.startswith("articles fell by 100%")
