import json

from tests.report.samples import FULL_OF_MARKUP, MARKUP, MIXED, report_of, with_optional
from toolschema.report.formats.json import render


def test_cells_and_their_totals():
    data = json.loads(render(report_of(MIXED, "openai-strict")))
    assert (data["version"], "estimates" in data["note"]) == (1, True)
    cells = [row["targets"]["openai-strict"] for row in data["matrix"]]
    assert [(c["outcome"], c["form"], [f["rule"] for f in c["changes"]]) for c in cells] == [
        ("exact", "openai-strict", []),
        ("loosened", "openai-strict", ["unsupported-keyword"]),
        ("fallback", "openai", ["free-form-object"]),
        ("refused", None, ["dangling-ref"]),
    ]
    assert data["targets"]["openai-strict"] == {
        "tokens": sum(cell["tokens"] for cell in cells[:3]),
        "deferred_tokens": 0,
        "outcomes": {"exact": 1, "reshaped": 0, "loosened": 1, "fallback": 1, "refused": 1},
    }
    assert data["source_tokens"] == sum(row["source_tokens"] for row in data["matrix"]) > 0
    assert data["heaviest"] == ["label_pump", "store_notes", "measure_well"]


def test_the_budget():
    assert json.loads(render(report_of(with_optional(20, 5))))["strict_budget"] == {
        "form": "anthropic-strict",
        "applies": False,
        "limits": {
            "strict-tools": {"used": 1, "needed": 2, "most": 20},
            "optional-parameters": {"used": 20, "needed": 25, "most": 24},
            "union-parameters": {"used": 0, "needed": 0, "most": 16},
        },
        "crowded_out": ["probe_1"],
    }


def test_users_text_is_kept_whole_and_cannot_steer_a_terminal():
    text = render(report_of([FULL_OF_MARKUP]))
    assert json.loads(text)["matrix"][0]["tool"] == MARKUP
    assert text.replace("\n", "").isprintable()
