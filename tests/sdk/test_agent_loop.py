import json
import runpy
import sys

import pytest

from tests.recorded import FIXTURES, recorded

TEXT = "One ticket: T-7."
LAST_WORDS = {
    "openai": {"output": [{"type": "message", "content": [{"type": "output_text", "text": TEXT}]}]},
    "anthropic": {"role": "assistant", "content": [{"type": "text", "text": TEXT}]},
    "gemini": {"candidates": [{"content": {"role": "model", "parts": [{"text": TEXT}]}}]},
}


@pytest.mark.parametrize(
    ("name", "recording", "history", "id"),
    [
        ("openai", "openai-responses", "input", "call_1"),
        ("anthropic", "anthropic", "messages", "toolu_1"),
        ("gemini", "gemini", "contents", "fn_1"),
    ],
)
def test_the_loop_serves_each_vendor(vendor, monkeypatch, capsys, name, recording, history, id):
    vendor.replies += [recorded(recording), LAST_WORDS[name]]
    monkeypatch.setattr(sys, "argv", ["agent_loop.py", name, "m", "Any late deliveries?"])
    runpy.run_path(str(FIXTURES.parent / "docs/agent_loop.py"), run_name="__main__")
    assert capsys.readouterr().out == f"{TEXT}\n"
    first, second = vendor.received
    assert first["tools"] == second["tools"]
    sent = json.dumps(second[history])
    assert sent.count(id) == 2  # the call and its result
    assert "T-7" in sent
    assert "There is no tool named `tag_ticket`" in sent
