"""A visitor without a browser, who speaks Streamlit's own protocol to a real server."""

import json
import time
from typing import Any, NamedTuple

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from pages.workspace.page_list import all_pages

PAGES = [page.url_path for page in all_pages().values() if page.has_sidebar]
WITH_REPORT = [*PAGES, "report"]  # which has no sidebar
OPERATED = {
    *("button", "checkbox", "text_input", "text_area", "slider", "number_input", "selectbox"),
    *("multiselect", "button_group", "tabs", "expandable", "tokens"),
}
DOWNLOADING = ("Download", "Ask for its size", "Use Pride")  # no walk may ask another host


class Widget(NamedTuple):
    kind: str
    proto: Any
    label: str
    options: list[str]
    in_sidebar: bool


class Visitor:
    def __init__(self, server, page="corpus", link="", browser=""):
        self.url, self.page, self.link, self.page_hash = server.url, page, link, ""
        address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        self.socket = connect(
            address,
            subprotocols=["streamlit"],
            max_size=None,
            proxy=None,
            ping_interval=None,
            additional_headers={"Cookie": f"lm_explorer={browser}"},
        ).__enter__()
        self.browser = browser
        self.seconds, self.interruptions = [], 0
        self.rerun()

    def leave(self):
        self.socket.close()

    def go(self, page):
        self.page, self.page_hash = page, ""
        self.rerun()

    def send(self, state=None):
        message = BackMsg()
        request = message.rerun_script
        request.page_name, request.query_string = self.page, self.link
        request.page_script_hash = self.page_hash
        request.widget_states.widgets.extend([state] if state else [])
        self.socket.send(message.SerializeToString())

    def rerun(self, state=None):
        """Send one action, and read until the page is whole."""
        started, deltas = time.perf_counter(), {}
        self.send(state)
        self.first_figure = None
        while not _is_the_end(reply := self.receive()):
            if self.first_figure is None and reply.delta.new_element.HasField("metric"):
                self.first_figure = time.perf_counter() - started
            if reply.HasField("delta"):
                deltas[tuple(reply.metadata.delta_path)] = reply.delta
        self.seconds.append(time.perf_counter() - started)
        self._read(deltas)

    def receive(self, seconds=180):
        reply = ForwardMsg.FromString(self.socket.recv(timeout=seconds))
        if reply.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self.interruptions += 1
        elif reply.HasField("page_info_changed"):
            self.link = reply.page_info_changed.query_string
        elif reply.HasField("navigation"):
            self.page_hash = reply.navigation.page_script_hash
        elif reply.new_session.HasField("initialize"):
            self.session_id = reply.new_session.initialize.session_id
            self.config = reply.new_session.config
        return reply

    def _read(self, deltas):
        self.widgets, self.crashed, texts, self.deltas = [], False, [], deltas
        for path, delta in sorted(deltas.items()):
            holder = delta.add_block if delta.HasField("add_block") else delta.new_element
            if not (kind := holder.WhichOneof("type")):
                continue
            proto = getattr(holder, kind)
            self.crashed |= kind == "exception"
            texts += [getattr(proto, field, "") for field in ("label", "body")]
            options = [getattr(each, "content", each) for each in getattr(proto, "options", [])]
            if kind == "tab_container":
                kind, tabs = "tabs", (d for p, d in sorted(deltas.items()) if p[:-1] == path)
                options = [tab.add_block.tab.label for tab in tabs]
            if getattr(proto, "component_name", "") == "lm-token-clicks":
                kind = "tokens"
            if getattr(proto, "id", "") and not getattr(proto, "disabled", False):
                label = getattr(proto, "label", kind)
                self.widgets.append(Widget(kind, proto, label, options, path[0] == 1))
        self.text = "\n".join(filter(None, texts))

    def find(self, label):
        return next(widget for widget in self.widgets if widget.label.startswith(label))

    def set(self, widget, value=True):
        widget = self.find(widget) if isinstance(widget, str) else widget
        id_ = widget.proto.id
        if widget.kind == "tokens":  # a click on one, by its sentence's number and its own
            id_ = f"$$STREAMLIT_INTERNAL_KEY_{id_}__events"
            click = {"event": "act", "value": ["open", *value]}
            field = {"json_trigger_value": json.dumps([click])}
        elif widget.kind == "slider" and not widget.options:
            field = {"double_array_value": {"data": [value]}}
        elif widget.kind in ("slider", "multiselect", "button_group"):
            field = {"string_array_value": {"data": [value]}}
        else:
            names = {
                "button": "trigger",
                "checkbox": "bool",
                "expandable": "bool",
                "popover": "bool",
            }
            name = (names | {"number_input": "double"}).get(widget.kind, "string")
            field = {f"{name}_value": value}
        self.rerun(WidgetState(id=id_, **field))

    def download(self, label):
        request = {"request_id": "1", "session_id": self.session_id}
        request["deferred_file"] = {"file_id": self.find(label).proto.deferred_file_id}
        self.socket.send(BackMsg(backend_operation_request=request).SerializeToString())
        while not (reply := self.receive()).HasField("backend_operation_response"):
            pass
        with requests.Session() as http:
            http.trust_env = False
            return http.get(self.url + reply.backend_operation_response.deferred_file.url).content

    def upload(self, label, name, data):
        message = BackMsg(file_urls_request={"file_names": [name], "session_id": self.session_id})
        self.socket.send(message.SerializeToString())
        while not (reply := self.receive()).HasField("file_urls_response"):
            pass
        (urls,) = reply.file_urls_response.file_urls
        with requests.Session() as http:
            http.trust_env = False
            http.cookies["lm_explorer"] = self.browser
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            headers, files = {"X-Xsrftoken": token}, {"file": (name, data)}
            http.put(self.url + urls.upload_url, files=files, headers=headers).raise_for_status()
        info = {"name": name, "size": len(data), "file_id": urls.file_id, "file_urls": urls}
        state = {"uploaded_file_info": [info]}
        self.rerun(WidgetState(id=self.find(label).proto.id, file_uploader_state_value=state))

    def act_at_random(self, rng, typed, avoid=(), pages=PAGES):
        """Open a page or a tab, or operate any control. Returns what was done."""
        roll, in_sidebar = rng.random(), rng.random() < 0.4
        widgets = [
            widget
            for widget in self.widgets
            if widget.kind in OPERATED
            and not widget.label.startswith((*avoid, *DOWNLOADING))
            and (widget.kind == "tabs" if roll < 0.4 else widget.in_sidebar == in_sidebar)
        ]
        if roll < 0.2 or not widgets:
            self.go(rng.choice(pages))
            return f"open {self.page}"
        widget = rng.choice(widgets)
        value = _any_value(widget, rng, typed)
        self.set(widget, value)
        return f"{widget.label} = {value!r}"


def _is_the_end(reply):
    interrupted = reply.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return reply.HasField("script_finished") and not interrupted


def _any_value(widget, rng, typed):
    proto = widget.proto
    # A book that is not at hand would be downloaded.
    if options := [option for option in widget.options if not option.endswith("(book)")]:
        return rng.choice(options)
    if widget.kind in ("slider", "number_input"):
        steps = round((min(proto.max, proto.min + rng.choice([3, 1000])) - proto.min) / proto.step)
        return round(proto.min + proto.step * rng.choice([0, steps, rng.randint(0, steps)]), 2)
    if widget.kind == "tokens":
        return rng.randint(1, 3), rng.randint(1, 6)
    if widget.kind.startswith("text"):
        return rng.choice(typed)
    return widget.kind == "button" or rng.random() < 0.5
