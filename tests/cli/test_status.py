import json

import pytest

from support.small_study import run_inline, write_small_study
from tercet.cli.status import status
from tercet.location import Location
from tercet.store.lock import locked


def test_status_says_what_is_stale_and_why(tmp_path, capsys, monkeypatch):
    def shown():
        status(str(study))
        return " ".join(capsys.readouterr().out.split())

    study = write_small_study(tmp_path, stays=30)
    assert "load stale it has not run" in shown()
    assert not (tmp_path / "out").exists()

    run_inline(study, until="bins")
    study.write_text(json.dumps(json.loads(study.read_text()) | {"cohort": {"cutoff_hours": 24}}))
    assert "cohort stale cohort changed" in shown()
    assert "load fresh" in shown()
    with locked(Location.of(tmp_path / "out")):
        assert "A run is writing there now" in shown()

    monkeypatch.setattr("tercet.triplets.stages.bins.run", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run_inline(study, until="bins")
    assert "The next one resumes it" in shown()
    assert "cohort fresh but not yet part of a complete run bins stale" in shown()
