from urllib.parse import urlsplit

import httpx
import pytest

from support.browser import serving
from tercet.errors import InputError
from tercet.study.load import study_file
from tercet.workbench.app import Workbench

ANSWER = {"who": "Ana", "events": ["insulin"], "tab": "1", "answers": {"could_affect": True, "matters": True}}


@pytest.fixture
def address(ranked_study):
    with serving(ranked_study) as served:
        yield served.address


def test_only_the_workbenchs_own_page_is_answered(address, ranked_study):
    root, edit = f"http://{urlsplit(address).netloc}", "api/triplets/answer-events"
    assert urlsplit(address).hostname == "127.0.0.1"
    with httpx.Client(trust_env=False) as client:
        refused = [
            *(client.get(f"{root}/{path}") for path in ("", "main.js", "api/triplets", "wrong/api/triplets", "é/")),
            client.post(f"{root}/{edit}", json=ANSWER),
            client.post(address + edit, json=ANSWER, headers={"Origin": "http://elsewhere.invalid"}),
            client.post(address + edit, json=ANSWER, headers={"Origin": "http://127.0.0.1:1"}),
            client.post(address + edit, json=ANSWER, headers={"Origin": "null"}),
            client.get(address + "api/triplets", headers={"Host": "localhost.elsewhere.invalid"}),
        ]
        assert {response.status_code for response in refused} == {403}
        assert client.post(address + edit, json=ANSWER | {"who": " "}).status_code == 400
        assert not (ranked_study.parent / "review.csv").exists()
        assert client.post(address + edit, json=ANSWER, headers={"Origin": root}).status_code == 200
        assert (ranked_study.parent / "review.csv").exists()


def test_the_browser_is_refused_without_the_token(visit, ranked_study):
    page = visit(ranked_study).context.new_page()
    address = page.context.pages[0].url
    assert page.goto(f"http://{urlsplit(address).netloc}/").status == 403
    assert "tercet review" in page.inner_text("body")


def test_a_port_in_use_gets_a_message(address, ranked_study):
    with pytest.raises(InputError, match="Choose another with --port"):
        Workbench(study_file(ranked_study), urlsplit(address).port)
