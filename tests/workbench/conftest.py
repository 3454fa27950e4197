import os
import random
import shutil
from contextlib import ExitStack

import pytest
import yaml
from playwright.sync_api import expect

from support.browser import CHROMIUM, chromium, serving, settled
from support.reviewing import WARD, write_ranked_study
from support.studies import run_study, write_csv
from tercet.alerts.stages.start import template
from tercet.resources import conf
from tercet.synthetic.home import write_home_monitoring

PATIENT_MS = 30_000
expect.set_options(timeout=PATIENT_MS)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("install chromium, or set TERCET_CHROMIUM")
    with chromium() as launched:
        yield launched


class Visits:
    """Opens a study's workbench in a new tab. A script error or a request to another place fails the test."""

    def __init__(self, browser, stack):
        self._browser, self._stack, self._context = browser, stack, None
        self.server, self.faults = None, []

    def __call__(self, study, page_name="", who="Ana", watching=True, **device):
        if not self.server:
            self.server = self._stack.enter_context(serving(study))
            self.server.watching = watching
            options = {"viewport": {"width": 1280, "height": 720}} | device
            self._context = self._stack.enter_context(self._browser.new_context(**options))
            self._context.set_default_timeout(PATIENT_MS)
        page, address = self._context.new_page(), self.server.address
        page.on("pageerror", self.faults.append)
        page.on("request", lambda asked: asked.url.startswith(address) or self.faults.append(asked.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.add_init_script(f"localStorage.setItem('who', {who!r})")
        page.goto(f"{address}#{page_name}")
        return settled(page)


@pytest.fixture
def visit(browser):
    with ExitStack() as stack:
        yield (visits := Visits(browser, stack))
    assert not visits.faults


@pytest.fixture
def ranked_study(tmp_path):
    return write_ranked_study(tmp_path)


def _ran(folder, settings, until):
    (folder / "study.yaml").write_text(yaml.safe_dump(settings))
    run_study(folder, settings, until=until)
    return folder / "study.yaml"


@pytest.fixture
def pattern_study(tmp_path):
    """The checklist is: age > 70, pressure > 188, anaemia."""
    rng, rows = random.Random(0), []
    for number in range(600):
        age, pressure, anaemia = rng.randint(30, 90), rng.randint(90, 230), rng.random() < 0.3
        outcome = (age > 70) + (pressure > 188) + anaemia >= 2 if rng.random() < 0.9 else rng.random() < 0.3
        values = {"age": age, "pressure": pressure, "anaemia": int(anaemia), WARD: rng.choice(["<i>east</i>", "west"])}
        rows.append({"patient_id": f"secret{number}", "outcome": int(outcome), **values})
    write_csv(tmp_path / "rows.csv", rows)
    search = {"pin": ["age > 70", "pressure > 188"], "max_conditions": 3}
    patterns = {"table": {"file": "rows.csv"}, "search": search, "learners": False}
    return _ran(tmp_path, {"method": "patterns", "patterns": patterns}, "discover")


@pytest.fixture(scope="package")
def _monitored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("monitored")
    write_home_monitoring(folder / "data", patients=30)
    (folder / "rules.yaml").write_text(template("tables")["rules.yaml"])
    return _ran(folder, yaml.safe_load(conf("studies", "alerts_demo.yaml").read_text()), "incidents").parent


@pytest.fixture
def rules_study(_monitored, tmp_path):
    return shutil.copytree(_monitored, tmp_path / "study") / "study.yaml"
