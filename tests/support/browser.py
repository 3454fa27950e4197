"""A workbench of the test's own, and Chromium to open it in."""

import os
import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tercet.study.load import study_file
from tercet.workbench.app import Workbench

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
CHROMIUM = os.environ.get("TERCET_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def serving(study):
    """The address of a running workbench."""
    workbench = Workbench(study_file(study))
    thread = threading.Thread(target=workbench.serve)
    thread.start()
    try:
        yield workbench.address
    finally:
        workbench.stop()
        thread.join()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


def settled(page):
    """The page, once all that was asked of it has been answered."""
    expect(page.locator("main")).to_have_attribute("aria-busy", "false", timeout=30_000)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return settled(page)
