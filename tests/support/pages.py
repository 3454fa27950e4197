"""Reading a report as a browser would."""

from html.parser import HTMLParser

HOSTILE = ["=1+1", "<script>alert(1)</script>", "a\"b'c", "a.b", "`tick`", "{{ 7 * 7 }}", "datum.x]\\", "é &amp; ü"]


class Parsed(HTMLParser):
    """A page's tags, attributes, visible text and table rows."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts, self.drawn, self.rows = [], [], [], [], []
        self._inside = None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
        if tag in ("td", "th", "style", "text"):
            self._inside = tag

    def handle_endtag(self, tag):
        if tag == self._inside:
            self._inside = None

    def handle_data(self, data):
        if self._inside in ("td", "th"):
            self.rows[-1][-1] += data
        if self._inside == "text":
            self.drawn.append(data)
        if self._inside != "style" and data.strip():
            self.texts.append(data.strip())

    @property
    def text(self):
        return " ".join(self.texts)

    def row(self, *start):
        """The first table row that begins with these cells."""
        return next(row for row in self.rows if tuple(row[: len(start)]) == start)
