import pyarrow as pa

from tercet.knowledge.review_sheet import _rounded
from tercet.triplets.effect_words import sentence
from tercet.triplets.report.effects import _response


def test_a_sentence_says_which_readings_its_figure_is_about():
    row = {"event": "furosemide", "finding": "raises", "concept": "urine", "unit": "mL", "horizon": "following hours"}
    row |= {"effect": 81.2, "effect_low": 63.8, "effect_high": 100.3}
    assert sentence(row) == "furosemide raises urine by 81 mL (64 to 100) per reading in the following hours"


def test_the_report_gives_no_response_to_dose_whose_interval_spans_zero():
    row = {"dose_effect": -0.07, "dose_effect_low": -0.56, "dose_effect_high": 0.42}
    unclear, clear = (_response(row | {"dose_effect_high": high}, "dose_effect", "mL").text for high in (0.42, -0.01))
    assert unclear.startswith("not clear") and "0.07" not in unclear and "0.07" in clear


def test_a_sheet_shows_four_digits():
    figures = pa.chunked_array([[0.3065102288432579, None, 2.2434146974825594e-17]])
    assert _rounded(figures).to_pylist() == [0.3065, None, 2.243e-17]
