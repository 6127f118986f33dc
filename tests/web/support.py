"""A browser without a screen: it keeps cookies, and sends a page's own forms."""

import re
from io import BytesIO
from urllib.parse import urlsplit

from PIL import Image
from selectolax.lexbor import LexborHTMLParser


def link_in(text):
    return re.search(r"https?://\S+/(?:open|r)/\w+", text)[0]


def a_photo():
    jpeg = BytesIO()
    Image.radial_gradient("L").resize((640, 480)).save(jpeg, "JPEG")
    return "hall.jpg", "image/jpeg", jpeg.getvalue()


def upload(name="hall.jpg", data=None):
    return BytesIO(a_photo()[2] if data is None else data), name


class Shown:
    def __init__(self, reader, response):
        self.reader, self.response, self.status = reader, response, response.status_code
        response.get_data()
        response.close()
        self.html = LexborHTMLParser(response.text if response.mimetype == "text/html" else "")

    def all(self, selector):
        return [" ".join(node.text().split()) for node in self.html.css(selector)]

    def attributes(self, selector, name):
        return [node.attributes[name] for node in self.html.css(selector)]

    @property
    def text(self):
        return self.all("main")[0]

    @property
    def answer(self):
        return " ".join(self.all(".answer"))

    @property
    def box(self):
        return self.html.css_first("textarea").text()

    def follow(self, label):
        return self.reader.get(next(a.attributes["href"] for a in self.html.css("a") if a.text().startswith(label)))

    @property
    def refused(self):
        return bool(self.all(".answer.refused"))

    def press(self, label, **typed):
        """Send the form that has this button, as it stands but for whatever is typed, and follow the redirect."""
        for form in self.html.css("form"):
            for button in form.css("button"):
                if button.text().startswith(label):
                    action = form.attributes.get("action", self.response.request.path)
                    fields = _filled_in(form, button) | typed
                    return Shown(self.reader, self.reader.client.post(action, data=fields, follow_redirects=True))
        raise AssertionError(f"no button says {label}")


def _filled_in(form, button):
    fields = {}
    for control in (*form.css("input:not([type=file]), textarea, select"), button):
        attributes = control.attributes
        if "name" not in attributes or (
            attributes.get("type") in ("radio", "checkbox") and "checked" not in attributes
        ):
            continue
        if control.tag == "select":
            attributes = attributes | (control.css_first("[selected]") or control.css_first("option")).attributes
        value = control.text() if control.tag == "textarea" else attributes.get("value")
        fields.setdefault(attributes["name"], []).append(value or "")
    return fields


class Reader:
    def __init__(self, room):
        self.client = room.app.test_client()

    def get(self, url, **query):
        parts = urlsplit(url)
        return Shown(self, self.client.get(parts.path, query_string=query or parts.query, follow_redirects=True))


def opened(person, command="LINK"):
    """The first page behind the link that answers a command, in a new browser."""
    return Reader(person.room).get(link_in(person.say(command)))


def made(reader, href):
    """What a browser ends with, once the page that says that the book is being made has stopped asking again."""
    while (response := reader.client.get(href)).status_code == 202:
        assert response.headers["Refresh"]
    return response
