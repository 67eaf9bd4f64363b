"""Reading a page's text without an XML parser, which takes several times as long over it.

Only text that is plainly sound is read here: UTF-8 with the four entities that MediaWiki writes. Anything else is left
to the parser, which then reads it or names its fault.
"""

# XML forbids most control characters, and a parser turns a carriage return into a line feed.
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n")
_FORBIDDEN_CHARACTERS = ("\ufffe", "\uffff")


def plain_text(xml: bytes) -> str | None:
    """`xml` is the content of a tag, and holds no `<`. Return what a parser would, or None if that takes a parser."""
    if b">" in xml or len(xml.translate(None, _CONTROLS)) < len(xml):
        return None
    xml = xml.replace(b"&lt;", b"<").replace(b"&gt;", b">").replace(b"&quot;", b'"')
    between_ampersands = xml.split(b"&amp;")
    if any(b"&" in piece for piece in between_ampersands):
        return None
    try:
        text = b"&".join(between_ampersands).decode()
    except UnicodeDecodeError:
        return None
    if any(character in text for character in _FORBIDDEN_CHARACTERS):
        return None
    return text
