from pactref_ros.speech.meter import Meter


def test_lag_is_a_warning_while_it_lasts():
    meter = Meter()
    meter.note(seconds=1.0, busy=1.5, lag=2.0)
    assert meter.warning(now=0) == "recognition lags 2.0 s behind"
    assert meter.values()["load"] == "1.500"
    meter.note(seconds=1.0, busy=0.1, lag=0.05)
    assert meter.warning(now=1) == ""


def test_an_overflow_is_a_warning_for_a_while_and_stays_counted():
    meter = Meter()
    meter.note_overflows(3, now=100)
    assert "overflow" in meter.warning(now=105)
    meter.note_overflows(3, now=120)
    assert (meter.warning(now=120), meter.values()["overflows"]) == ("", 3)
