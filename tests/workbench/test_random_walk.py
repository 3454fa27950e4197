"""Two people edit at random, in tabs that are out of date, against a slow server."""

import os
import random
from collections import defaultdict

import pytest
import yaml

from support.browser import press, retype, settled, type_keys
from support.reviewing import PAIRS, saved_edges, saved_notes, saved_review, write_ranked_study

SEEDS = range(int(os.environ.get("TERCET_WALKS", 1)))
FEW = PAIRS[:4]
VERDICTS = {True: "✓ Accepted", False: "✗ Rejected", None: ""}


def two_tabs(visit, study, page_name):
    tabs = [visit(study, page_name, who=who, watching=False) for who in ("Ana", "Ben")]
    visit.server.delay = 0.05
    return tabs


def resolve(page, rng):
    """Takes one of the ways on that the page offers, if it offers any."""
    offers = [page.get_by_role("button", name=name) for name in ("Keep mine", "Take theirs", "Try again")]
    if offered := [offer for offer in offers if offer.count()]:
        rng.choice(offered).first.click()


def chosen(page):
    return tuple(page.inner_text("#triplet h2").split(" → "))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_review_holds_only_whole_notes_and_what_the_screen_calls_saved(visit, tmp_path, seed):
    rng, study, typed = random.Random(seed), write_ranked_study(tmp_path, FEW), defaultdict(set)
    tabs = two_tabs(visit, study, "triplets")
    for step in range(20):
        page = rng.choice(tabs)
        action = rng.choice(["note", "note", "note", "keys", "keys", "reload", "run", "resolve"])
        pair, note = chosen(page), page.get_by_label("Note", exact=True)
        if action == "note":
            retype(note, f"not {step} ")
            if rng.random() < 0.3:
                settled(page)
            type_keys(page, "so")
            typed[pair].add(f"not {step} so")
            rng.choice([page.reload, lambda: press(page, "Enter"), lambda: press(page, "Escape")])()  # noqa: B023
            settled(page)
            assert chosen(page) == pair and note.input_value() == f"not {step} so"
            is_marked = "changed" in (note.get_attribute("class") or "")
            assert is_marked != (saved_notes(study).get(pair) == f"not {step} so")
        elif action == "keys":
            press(page, "Escape", *rng.choices(["y", "n", "m", "c", "u", "k", "k", "k", "Shift+N"], k=3))
        elif action == "run":
            write_ranked_study(tmp_path, rng.sample(FEW, len(FEW)))
        elif action == "reload":
            page.reload()
        else:
            resolve(page, rng)
        settled(page)
        assert all(text in typed[pair] for pair, text in saved_notes(study).items())

    for page in tabs:
        page.reload()
        press(settled(page), "Escape", *"k" * len(FEW))
        for _ in FEW:
            note = page.get_by_label("Note", exact=True)
            if not note.get_attribute("class"):
                assert note.input_value() == saved_notes(study).get(chosen(page), "")
            assert (
                page.inner_text("[aria-selected=true] .verdict") == VERDICTS[saved_review(study).verdict(*chosen(page))]
            )
            press(page, "j")
    assert saved_notes(study)


def _conditions(study):
    file = study.parent / "pattern.yaml"
    conditions = yaml.safe_load(file.read_text())["conditions"] if file.exists() else ["70", "188"]
    return [float(text.split()[-1]) for text in conditions[:2]]


def _limits(study):
    rules = yaml.safe_load((study.parent / "rules.yaml").read_text())["rules"]
    return [float(text.split()[0]) for text in (rules[4]["when"]["below"], rules[5]["when"]["any"][0]["above"])]


def _edges(study):
    return next(iter(saved_edges(study).values()), [3.5, 5.0])


NUMBER_PAGES = {
    "patterns": ("pattern_study", _conditions, {"Value of Age": (50, 80), "Value of Pressure": (150, 200)}),
    "bins": ("ranked_study", _edges, {"Edge 1": (1, 3), "Edge 2": (5, 8)}),
    "rules": ("rules_study", _limits, {"Low blood pressure": (100, 110), "High blood pressure": (130, 140)}),
}


def number_field(page, label):
    return page.locator(f'input[aria-label^="{label}"]').first


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("page_name", NUMBER_PAGES)
def test_a_file_holds_only_whole_numbers_as_typed_and_what_the_screen_calls_saved(visit, request, page_name, seed):
    fixture, in_file, ranges = NUMBER_PAGES[page_name]
    rng, study, labels = random.Random(seed), request.getfixturevalue(fixture), list(ranges)
    typed, tabs = [{value} for value in in_file(study)], two_tabs(visit, study, page_name)
    original = in_file(study)
    for step in range(1, 9):
        page, place = rng.choice(tabs), rng.randrange(len(labels))
        field, value = number_field(page, labels[place]), float(f"{rng.randint(*ranges[labels[place]])}.{step}1")
        typed[place].add(value)
        retype(field, str(value).replace(".", rng.choice(".,")))
        rng.choice([page.reload, lambda: None, lambda: None])()
        field.press("Enter")
        resolve(settled(page), rng)
        if not settled(page).locator("input.changed").count() and float(field.input_value().replace(",", ".")) == value:
            assert in_file(study)[place] == value
        assert all(value in own for value, own in zip(in_file(study), typed, strict=True))

    for page in tabs:
        page.reload()
        for label, value in zip(labels, in_file(study), strict=True):
            field = number_field(settled(page), label)
            assert field.get_attribute("class") or float(field.input_value().replace(",", ".")) == value
    assert in_file(study) != original
