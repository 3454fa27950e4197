"""What MIMIC says of the admission by the time an ICU stay begins. SAPS II and OASIS ask for it."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from tercet.days import HOUR
from tercet.sources.columns import all_text, first_reason, look_up, timestamps
from tercet.sources.folder import Folder
from tercet.sources.stay_rows import count_rows, covariate_map
from tercet.tabular.cells import Column

SERVICES = "services"
_SURGICAL = "SURG|ORTHO"


def _surgical_service(services: pa.Table, icu: pa.Table) -> Column:
    """1 if a surgical service has had the patient by the stay's start, 0 if only others have, and else null."""
    services = services.sort_by("transfertime")
    surgical = services.filter(pc.match_substring_regex(services["curr_service"], _SURGICAL, ignore_case=True))
    by_surgeons, by_anyone = (
        pc.less_equal(
            timestamps(look_up(icu["hadm_id"], rows["hadm_id"], rows["transfertime"])), timestamps(icu["intime"])
        ).fill_null(False)
        for rows in (surgical, services)
    )
    return pc.if_else(by_anyone, by_surgeons.cast(pa.int8()), None)


def admission_covariates(
    folder: Folder, icu: pa.Table, admission: pa.Table, name: str
) -> tuple[pa.Array, Counter[tuple[str, str]]]:
    """For each ICU stay, given its admission's row; and the count of the rows of the optional table of services."""
    waited = pc.seconds_between(timestamps(admission["admittime"]), timestamps(icu["intime"]))
    hours = pc.round(pc.divide(waited.cast(pa.float64()), HOUR), 2)
    columns = {"admission_type": admission["admission_type"], "hours_before_stay": hours}
    counts: Counter[tuple[str, str]] = Counter()
    if folder.find(name):
        services = all_text(folder.open(name, ["hadm_id", "transfertime", "curr_service"]).read())
        columns["surgical_service"] = _surgical_service(services, icu)
        has_no_stay = pc.invert(pc.is_in(services["hadm_id"], icu["hadm_id"].combine_chunks()))
        counts = count_rows(name, first_reason({"has no stay": has_no_stay}))
    return covariate_map(columns, len(icu)), counts
