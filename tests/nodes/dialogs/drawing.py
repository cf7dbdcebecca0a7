"""A page on which dialogs are opened one after another."""

import shutil
from contextlib import suppress
from dataclasses import replace

from playwright.sync_api import TimeoutError as TooLate
from tests.nodes.dialogs.scenes import Scene

_WIDTH, _TALLEST = 440, 2600
_PAGE = """<!doctype html><link rel="stylesheet" href="page.css">
<div id="dialog" style="height: 100vh"></div><script type="module" src="page.js"></script>"""
_LABELS = """() => [...document.querySelectorAll('label, [role=checkbox]')]
    .map(each => each.innerText.trim())"""
_SHOWN = f"wanted => ({_LABELS})().filter(l => wanted.includes(l)).length >= wanted.length"
_BOTTOM = """() => Math.max(...[...document.querySelectorAll('#dialog *')]
    .filter(e => e.matches('input, textarea, [role=button], [role=checkbox], [role=listbox]'))
    .map(e => e.getBoundingClientRect().bottom))"""


class Browser:
    def __init__(self, playwright, bundle):
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        self.page = chromium.new_page(viewport={"width": _WIDTH, "height": _TALLEST})
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(f"page error: {error.message}"))
        self.bundle = bundle
        self.page.route("**/*", self._answer)
        self.page.goto("http://localhost/")

    def _answer(self, route):
        """Every request is answered from the bundle, so none leaves the browser."""
        name = route.request.url.rpartition("/")[2]
        if not name:
            route.fulfill(content_type="text/html; charset=utf-8", body=_PAGE)
        elif (self.bundle / name).is_file():
            route.fulfill(path=self.bundle / name)
        else:
            route.abort()

    def draw(self, scene, picture=None, seconds=10):
        """Gives what is wrong with it."""
        page, every = self.page, list(_labels(scene.dialog["ui_schema"]))
        page.evaluate("dialog => openDialog(dialog)", scene.dialog)
        with suppress(TooLate):
            page.wait_for_function(_SHOWN, arg=scene.labels, timeout=1000 * seconds)
        page.wait_for_timeout(150)  # a control may set its value once it is mounted
        shown = [label for label in page.evaluate(_LABELS) if label in every]
        problems = [f"no label '{each}'" for each in scene.labels if not each or each not in shown]
        problems += [f"'{each}' should be hidden" for each in shown if each not in scene.labels]
        if "(MISSING)" in page.inner_text("#dialog"):
            problems.append("a setting is not among its choices")
        if page.evaluate("settings") != scene.dialog["data"]:
            problems.append("opening it changed a setting")
        if picture and shown:
            area = {"x": 0, "y": 0, "width": _WIDTH, "height": page.evaluate(_BOTTOM) + 20}
            page.screenshot(path=picture, clip=area)
        problems, self.errors[:] = problems + self.errors, []
        return problems

    def notices_faults(self):
        """Whether it fails a dialog that lacks a label, changes a setting and throws an error."""
        control = {"type": "Control", "label": "Size", "scope": "#/properties/size"}
        schema = {"type": "object", "properties": {"size": {"type": "string"}}}
        layout = {"type": "VerticalLayout", "elements": [control]}
        sound = Scene("", {"data": {"size": "1"}, "schema": schema, "ui_schema": layout}, ["Size"])
        if self.draw(sound):
            return False
        self.page.evaluate("""() => {
            const open = openDialog;
            openDialog = (dialog) => {
                openDialog = open;
                open({ ...dialog, data: { size: "2" } });
                reportError(new Error("on purpose"));
            };
        }""")
        return len(self.draw(replace(sound, labels=["Size", "Colour"]), seconds=0.5)) == 3


def _labels(element):
    if element["type"] == "Control":
        yield element["label"]
    for child in element.get("elements", ()):
        yield from _labels(child)
