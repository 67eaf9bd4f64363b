"""The namespaces of a wiki, and the prefixes that name them."""

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table

MEDIA, FILE, TEMPLATE, CATEGORY = -2, 6, 10, 14  # These are MediaWiki's numbers for the namespaces.
UNSEEN = -3
PREFIXES = {
    **dict.fromkeys(table("vocabulary")["wiki_languages"].split(), UNSEEN),
    **dict.fromkeys(("file", "image", "文件", "档案", "檔案", "图像", "圖像", "图片", "圖片"), FILE),
    **dict.fromkeys(("category", "cat", "分类", "分類"), CATEGORY),
    marks.RESERVED: UNSEEN,
}
