import pyarrow as pa

from tercet.sources.people import age_of, outcome_of, race_of, sex_of


def read(function, expected):
    assert dict(zip(expected, function(pa.array(list(expected))).to_pylist(), strict=True)) == expected


def test_race():
    read(
        race_of,
        {
            "WHITE - RUSSIAN": "white",
            "Caucasian": "white",
            "White, non-Hispanic": "white",
            "BLACK/AFRICAN AMERICAN": "black",
            "ASIAN - ASIAN INDIAN": "asian",
            "HISPANIC/LATINO - PUERTO RICAN": "hispanic",
            "MULTI RACE ETHNICITY": "multi",
            "AMERICAN INDIAN/ALASKA NATIVE": "other",
            "Other/Unknown": "other",
            "UNKNOWN/NOT SPECIFIED": None,
            "PATIENT DECLINED TO ANSWER": None,
            "Not Hispanic or Latino": None,
            None: None,
        },
    )


def test_sex_is_never_guessed_from_a_code():
    read(sex_of, {"F": "female", " male ": "male", "1": None, "Unknown": None})


def test_outcome():
    read(outcome_of, {"Expired": 1, "TRUE": 1, "1.0": 1, "Alive": 0, "no": 0, "": None, "2": None})


def test_age():
    read(age_of, {"54": 54, "0,5": 0.5, "54 years": 54, "> 89": 90, "90+": 90, "300": 90, "250": 250, "adult": None})
