from axe_playwright_python.sync_playwright import Axe
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.test import Client

from tests.room import MONDAY, Room

PHONE = {"width": 320, "height": 640}
INSOMNIA = {"word": "JOIN INSOMNIA", "answers": ("Hum", "Run", "Doors", "2 fight 1 flight")}


class ServedRoom(Room):
    def __init__(self, url):
        self.url, self.sent, self._people = url, [], 0
        self.web = Client(ProxyMiddleware(None, {"/practice": {"target": url, "timeout": 60}}))
        self.clock(MONDAY)

    @property
    def now(self):
        return self.time

    def clock(self, to, asleep=False):
        self.time = to
        return super().clock(to, asleep)


def answer(page):
    return page.get_by_role("region", name="The answer")


_TOO_SMALL = """() => {
  const seen = (all) =>
    [...document.querySelectorAll(all)].filter((one) => one.checkVisibility() && !one.closest(".spoken, .skip"));
  const small = seen("a, button, select, summary, input, textarea")
    .filter((one) => getComputedStyle(one).display !== "inline")
    .map((one) => one.closest("label") ?? one)
    .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44);
  const tiny = seen("p, li, dt, dd, th, td, label, legend, small, a, button:not(.card)")
    .filter((one) => parseFloat(getComputedStyle(one).fontSize) < 13);
  return [...small, ...tiny].map((one) => `too small: ${one.outerHTML.slice(0, 120)}`);
}"""


def faults_of(page):
    """What axe finds, contrast in both themes among it, and whatever is too small or too wide for a phone."""
    faults = page.evaluate(_TOO_SMALL)
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("spills sideways")
    for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page, options=options | {"iframes": False, "resultTypes": ["violations"]})
        faults += [f"{scheme}, {one['id']}: {one['nodes'][0]['html']}" for one in found.response["violations"]]
    return faults
