"""The dashboard in a real browser, operated as a person would."""

import time

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

APP = '[data-testid="stApp"]'
UNDER_MORE = (
    *("Tokenizers", "Neural network", "Compare models"),
    *("Lessons", "Game", "Worksheets", "Teach a class"),
)
TITLES = {"tokens": "Tokenizers", "beat_the_model": "Game", "teach": "Teach a class"}


def title_of(page):
    """A page's name in the navigation."""
    return TITLES.get(page, page.replace("_", " ").capitalize())


def file(name, text):
    data = text if isinstance(text, bytes) else text.encode()
    return {"name": name, "mimeType": "text/plain", "buffer": data}


class Screen:
    def __init__(self, browser, url, width=1280, height=720, listen=True, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page, self.url, self.errors, self.requests = self.context.new_page(), url, [], []
        self.finished_runs = 0
        if listen:  # it costs time for each message, so timings of single key presses do without
            self.page.on("websocket", lambda socket: socket.on("framereceived", self._count_runs))
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def _count_runs(self, frame):
        self.finished_runs += ForwardMsg.FromString(frame).HasField("script_finished")

    def open(self, address=""):
        self.page.goto(address if "://" in address else f"{self.url}/{address}")
        self.main.locator("h1").wait_for()
        self.settle()
        return self

    def settle(self):
        self.page.locator(f'{APP}[data-test-script-state="notRunning"]').wait_for()
        self.page.wait_for_function(
            """() => !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')"""
        )
        assert self.page.get_by_test_id("stException").count() == 0
        assert not self.errors

    def do(self, action):
        """Act, and wait until the page has answered."""
        before, deadline = self.finished_runs, time.monotonic() + 120
        action()
        while self.finished_runs == before:
            assert time.monotonic() < deadline, "the page did not answer"
            self.page.wait_for_timeout(5)
        self.page.evaluate(
            "new Promise(drawn => setTimeout(() => requestAnimationFrame(drawn), 50))"
        )
        self.settle()

    def go(self, title):
        self.do(self.link(title).click)

    def link(self, title):
        is_on_top = self.page.get_by_test_id("stTopNavSection").count()
        if title in UNDER_MORE and is_on_top:
            self.page.get_by_test_id("stTopNavSection").click()
            return self.page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title)
        return self.page.get_by_role("link", name=title, exact=True)

    def tab(self, name):
        self.do(self.main.get_by_role("tab", name=name, exact=True).click)

    def preset(self, name):
        self.unfold("More options and presets")
        self.press(name)

    def press(self, name):
        self.do(self.page.get_by_role("button", name=name).first.click)

    def box(self, label):
        return (
            self.page.get_by_label(label, exact=False)
            .and_(self.page.locator("input, textarea"))
            .first
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def rest(self, seconds=0.6):
        """Until nothing has happened for a while: for actions that may or may not be answered."""
        runs = None
        while runs != self.finished_runs:
            runs = self.finished_runs
            self.page.wait_for_timeout(seconds * 1000)
            self.settle()

    def reload(self):
        self.page.reload()
        self.main.locator("h1").wait_for()
        self.rest(0.3)

    def unfold(self, label):
        self.page.locator("summary").filter(has_text=label).click()
        self.rest(0.3)

    def uploader(self, label):
        return self.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input")

    def slider(self, label):
        return self.page.get_by_role("slider", name=label)

    def slide(self, label, key="ArrowRight"):
        self.do(lambda: self.slider(label).press(key))

    def type(self, label, text, key="Enter"):
        box = self.page.get_by_role("textbox", name=label)
        box.fill(text)
        self.do(lambda: box.press(key))

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.do(self.page.get_by_role("option", name=option).first.click)

    def pick(self, label, option):
        """From a list that cannot be searched, such as that of a tab's views."""
        self.page.get_by_role("combobox", name=label).click()
        self.do(self.page.get_by_role("option", name=option).first.click)

    def upload(self, label, files):
        self.do(lambda: self.uploader(label).set_input_files(files))

    def download(self, name, nth=0):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).nth(nth).click()
        return started.value.path().read_bytes()

    def metric(self, label):
        box = self.main.get_by_test_id("stMetric").filter(has_text=label).first
        return box.get_by_test_id("stMetricValue")

    def measure(self, name):
        """Its row under “All measures”: the name, then a cell for each part of the corpus."""
        return self.main.locator(f'tr:has(td:text-is("{name}")) td')

    @property
    def charts(self):
        return self.main.get_by_test_id("stVegaLiteChart")

    @property
    def cards(self):
        return self.main.locator(".lm-card")
