import json

import numpy as np
import pytest

from unstuck.errors import UnstuckError
from unstuck.struggle.calibration import Calibration, Observation


def simulated(count, median, slope=0.0, stop=np.inf, kind="a"):
    """Log-logistic fix times, of which `slope` times the score is the log-odds of lasting past the median."""
    random = np.random.default_rng(0)
    scores = random.normal(size=count)
    times, ends = median * np.exp(slope * scores + random.logistic(size=count)), stop * random.random(count)
    return [Observation(kind, min(t, end), 2, t > end, s) for t, end, s in zip(times, ends, scores, strict=True)]


def test_unresolved_errors_do_not_drag_the_median_down():
    seen = simulated(4000, 100, stop=400)
    assert np.median([one.seconds for one in seen]) < 70
    assert Calibration().with_medians(seen).median("a") == pytest.approx(100, rel=0.1)


def test_a_class_takes_over_gradually():
    few, many = (Calibration().with_medians([Observation("a", 600, 2, False)] * count) for count in (2, 2000))
    assert 60 < few.median("a") < 100
    assert many.median("a") == pytest.approx(600, rel=0.01)
    assert many.median("never seen") == pytest.approx(600, rel=0.03)


@pytest.mark.parametrize(("slope", "expected"), [(1.0, 0.73), (0.0, 0.5), (-1.0, 0.5)])
def test_the_curve_trusts_the_score_as_far_as_it_was_right(slope, expected):
    seen = simulated(5000, 100, slope, stop=3000)
    assert Calibration().with_medians(seen).with_curve(seen).forecast("a", 1.0).slow == pytest.approx(
        expected, abs=0.04
    )


@pytest.mark.parametrize("spent", [0, 50, 300])
def test_time_to_go_is_the_median_among_errors_that_lasted_so_long(spent):
    seen = simulated(20_000, 100)
    forecast = Calibration().with_medians(seen).with_curve(seen).forecast("a", 0.0, spent)
    assert forecast.remaining == pytest.approx(100 + spent, rel=0.15)  # exact for this distribution
    assert (forecast.slow == 1) == (spent > 100)


def test_labels():
    label = Calibration(medians={"a": 10}).is_slow
    assert [label("a", 11, False), label("a", 10, False), label("a", 11, True), label("a", 5, True)] == [
        True,
        False,
        True,
        None,
    ]


def test_json_round_trip_and_damage():
    calibration = Calibration().with_medians(simulated(50, 100))
    data = json.loads(json.dumps(calibration.to_json()))
    assert Calibration.from_json(data) == calibration
    for damage in ({"format": 2}, {"typical": 0}, {"pace": "nan"}, {"slopes": [1]}, {"medians": []}):
        with pytest.raises(UnstuckError):
            Calibration.from_json(data | damage)
