import json
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "fixtures/eval"


def test_the_record_of_the_demo_still_replays(project):
    """If a request has changed, ask a real model again with `--record`. Never edit the digests."""
    files = [str(FOLDER / "cases.yaml"), "--replay", str(FOLDER / "answers.jsonl")]
    result = project.run("eval", *files, "--format", "json")
    assert (result.exit_code, result.stderr) == (0, "")
    (run,) = json.loads(result.stdout)["runs"]
    passed = {case["id"]: case["turns"] for case in run["cases"] if case["passed"]}
    assert passed == {"search": [1], "find-and-add": [3]}
    assert (run["summary"]["attempts"], run["summary"]["errors"]) == (9, 0)
