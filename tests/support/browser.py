"""A workbench of the test's own, Chromium to open it in, and a person's way of typing."""

import asyncio
import os
import shutil
import threading
from contextlib import contextmanager

from fastapi.responses import JSONResponse
from playwright.sync_api import expect, sync_playwright

from tercet.study.load import study_file
from tercet.workbench.app import Workbench

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
CHROMIUM = os.environ.get("TERCET_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


class Served:
    """A running workbench, which a test can slow down, hold up, blind or stop."""

    def __init__(self, study):
        self._workbench = Workbench(study_file(study))
        self.address = self._workbench.address
        self.delay = 0.0
        """Seconds between a change being made and the page hearing of it."""
        self.watching = True
        """Whether open pages learn that a file has changed. Without it, a tab stays out of date."""
        self._held = False
        self._workbench.app.add_middleware(self._slowed)
        self._thread = threading.Thread(target=self._workbench.serve)
        self._thread.start()

    def _slowed(self, app):
        async def slowed(scope, receive, send):
            async def send_late(message):
                if scope["method"] == "POST" and message["type"] == "http.response.start":
                    await asyncio.sleep(self.delay)
                    while self._held:
                        await asyncio.sleep(0.01)
                await send(message)

            blind = not self.watching and scope["path"].endswith("/stamp")
            await (JSONResponse("unchanged") if blind else app)(scope, receive, send_late)

        return slowed

    @contextmanager
    def holding(self):
        """Changes are made, but no answer to one arrives until the block ends."""
        self._held = True
        try:
            yield
        finally:
            self._held = False

    def stop(self):
        self._workbench.stop()
        self._thread.join()


@contextmanager
def serving(study):
    served = Served(study)
    try:
        yield served
    finally:
        served.stop()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


def settled(page):
    """The page, once all that was asked of it has been answered."""
    page.wait_for_function("() => document.querySelector('main')?.ariaBusy === 'false'", timeout=60_000)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return settled(page)


def type_keys(page, text):
    """Key by key, into whatever has the keyboard."""
    page.keyboard.type(text, delay=15)
    return page


def retype(field, text):
    field.click(click_count=3)
    return type_keys(field.page, text)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return settled(page)


def alerts(page, text):
    expect(page.get_by_role("alert").filter(has_text=text).first).to_be_visible()
