"""Nothing that happens after noon may reach the flights' features or their order."""

import numpy as np
import pandas as pd
import pytest

from etu_lab import datasets
from tools import make_flights


@pytest.fixture
def tables():
    rng, date = np.random.default_rng(0), {"year": 2013, "month": 5, "day": 1}
    hour = np.repeat(np.arange(6, 22), 10)
    flights = pd.DataFrame({"hour": hour, "sched_dep_time": 100 * hour + 59, **date}).assign(
        flight=range(160),
        carrier=rng.choice(["AA", "UA"], 160),
        origin="JFK",
        distance=rng.integers(100, 3000, 160),
        dep_delay=rng.choice([0, 60, 61, np.nan], 160),
    )
    weather = pd.DataFrame(rng.random((24, 5)), columns=make_flights.WEATHER)
    return flights, weather.assign(hour=range(24), origin="JFK", **date)


@pytest.mark.parametrize(
    ("flights_from", "weather_from", "same"), [(11, 12, True), (10, 12, False), (11, 11, False)]
)
def test_the_features_are_known_at_noon(tables, flights_from, weather_from, same):
    flights, weather = tables
    before = make_flights.at_noon(flights, weather)[make_flights.FEATURES]
    flights.loc[flights.hour >= flights_from, "dep_delay"] = 500
    weather.loc[weather.hour >= weather_from, make_flights.WEATHER] = 9.0
    assert make_flights.at_noon(flights, weather)[make_flights.FEATURES].equals(before) == same


def test_the_order_of_the_source_is_forgotten(tables):
    flights, weather = tables
    by_delay = make_flights.at_noon(flights.sort_values("dep_delay"), weather)
    assert by_delay.equals(make_flights.at_noon(flights, weather))


def test_among_equal_stored_scores_the_order_says_nothing():
    stored = datasets.predictions("flights")
    tied = (np.diff(stored.scores) == 0) & (stored.by[1:] == stored.by[:-1])
    steps = np.diff(stored.y)[tied]
    assert tied.sum() > 10_000
    assert abs(steps.sum()) < 2 * np.sqrt(abs(steps).sum())


def test_the_labs_sample_is_drawn_and_ordered_without_the_labels(tables):
    flights, weather = tables
    before = make_flights.sample(make_flights.at_noon(flights, weather), per_day=40)
    flights.loc[flights.hour >= 12, "dep_delay"] = flights.dep_delay[::-1].to_numpy()[:100]
    after = make_flights.sample(make_flights.at_noon(flights[::-1], weather), per_day=40)
    assert len(before) == 40 and not before.disrupted.equals(after.disrupted)
    assert before.drop(columns="disrupted").equals(after.drop(columns="disrupted"))
    assert list(before) == list(datasets.flights())


def test_the_stored_sample_is_small_whole_and_true_to_the_days():
    flights, stored = datasets.flights(), datasets.predictions("flights")
    assert (make_flights.STORED / "flights.csv.gz").stat().st_size < 500_000
    assert flights.notna().all(axis=None) and "CC0" in flights.attrs["credit"]
    assert flights.disrupted.mean() == pytest.approx(0.136, abs=0.0005)
    all_flights = pd.Series(stored.y).groupby(pd.DatetimeIndex(stored.by)).mean()
    assert flights.groupby("date").disrupted.mean().corr(all_flights) > 0.97


def test_among_equal_flights_in_the_sample_the_order_says_nothing():
    flights = datasets.flights()
    steps = flights.disrupted.diff()[flights.drop(columns="disrupted").duplicated()]
    assert len(steps) > 200
    assert abs(steps.sum()) < 2 * np.sqrt(abs(steps).sum())
