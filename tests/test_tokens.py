"""The expected counts were measured with the real o200k_base encoding."""

import pytest

from tests.support import obj, tool
from toolschema.tokens import estimate_tokens
from toolschema.values import compact


def weather(description, root="object", city="string"):
    return compact(tool("get_weather", description, {**obj(city={"type": city}), "type": root}))


@pytest.mark.parametrize("types", [("object", "string"), ("OBJECT", "STRING")])
@pytest.mark.parametrize(
    ("description", "measured"),
    [
        (
            "Current temperature, wind and rain for one city. "
            "For past days use get_weather_history.",
            41,
        ),
        ("Sunny ☀️ or rainy 🌧️ at 47.4979, 19.0402 on 2026-01-31T08:00:00Z", 60),
    ],
)
def test_english_is_within_a_tenth(description, measured, types):
    assert estimate_tokens(weather(description, *types)) == pytest.approx(measured, rel=0.1)


@pytest.mark.parametrize(
    ("description", "measured"),
    [
        (
            "Egy város aktuális hőmérséklete, szele és csapadéka. "
            "Korábbi napokhoz használd a másik eszközt.",
            63,
        ),
        (
            "Aktualna temperatura, wiatr i opady w jednym mieście. "
            "Dla minionych dni użyj innego narzędzia.",
            53,
        ),
        (
            "Текущая температура, ветер и осадки в одном городе. "
            "Для прошлых дней используйте другой инструмент.",
            46,
        ),
        ("查询一个城市当前的气温、风力和降雨。查询过去的天气请使用另一个工具。", 48),
        ("ある都市の現在の気温、風、雨を返します。過去の天気には別のツールを使ってください。", 54),
        (
            "किसी शहर का वर्तमान तापमान, हवा और बारिश। पिछले दिनों के लिए दूसरे टूल का उपयोग करें।",
            48,
        ),
    ],
)
def test_other_languages_are_within_a_fifth(description, measured):
    assert estimate_tokens(weather(description)) == pytest.approx(measured, rel=0.2)


@pytest.mark.parametrize(
    ("text", "measured"),
    [("", 0), ("the cat sat", 3), ("1234567", 3), ("getUserName", 3), ("a" + " " * 12 + "\n", 2)],
)
def test_text_is_cut_where_the_encoding_cuts_it(text, measured):
    assert estimate_tokens(text) == measured


def test_a_lone_surrogate_is_counted():
    assert estimate_tokens("\ud800") >= 1
