import os
from contextlib import ExitStack

import pyarrow as pa
import pytest

from support.browser import CHROMIUM, chromium, serving, settled
from support.finished import finished_study, random_triplets
from support.pages import HOSTILE

MARKUP = '<img src="x" onerror="document.title = 1">'
PAIRS = [
    *[("heparin", "ptt"), ("insulin", "glucose"), ("insulin", "potassium"), ("central line", "glucose")],
    *[("insulin", "ptt"), (MARKUP, MARKUP), *((name, name) for name in HOSTILE)],
    *((f"drug {number}", "potassium") for number in range(60)),
]


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("install chromium, or set TERCET_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a study's workbench in a new tab. A script error or a request to another place fails the test."""
    addresses, faults = {}, []
    with ExitStack() as stack:
        servers = stack.enter_context(ExitStack())
        context = stack.enter_context(browser.new_context(viewport={"width": 1366, "height": 768}))
        context.set_default_timeout(15_000)

        def tab(study, page_name=""):
            if study not in addresses:
                addresses[study] = servers.enter_context(serving(study))
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.on("request", lambda asked: asked.url.startswith(addresses[study]) or faults.append(asked.url))
            page.goto(f"{addresses[study]}#{page_name}")
            return settled(page)

        yield tab
    assert not faults


@pytest.fixture
def ranked_study(tmp_path):
    """A finished run with triplets and bins, and no source."""
    names = list(dict.fromkeys(concept for _, concept in PAIRS))
    histogram = {"histogram_edges": [n / 4 for n in range(41)], "histogram": [5] * 40}
    bins = {"origin": "normal", "edges": [3.5, 5.0], "readings": 200, "mean": 5.0, "sd": 2.0, **histogram}
    return finished_study(
        tmp_path,
        triplets=random_triplets(PAIRS),
        concepts=pa.Table.from_pylist([{"concept": n, "label": n, "unit": n, "used": 9, "rejected": 0} for n in names]),
        bins=pa.Table.from_pylist([{"concept": name, **bins} for name in names]),
    )
