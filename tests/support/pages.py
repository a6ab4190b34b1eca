from html.parser import HTMLParser


class Page(HTMLParser):
    """A web page's tags with their attributes, and the text that it shows."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if not self.tags or self.tags[-1][0] not in ("style", "template"):
            self.text += data

    def values(self, *keys):
        return [attributes[key] for _, attributes in self.tags for key in keys if key in attributes]
