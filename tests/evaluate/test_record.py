import os
import signal
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

from tests.evaluate.samples import CASES, OPEN, TOOLS, case_number, play

RECORD, REPLAY = ("--record", "run.jsonl"), ("--replay", "run.jsonl")


@pytest.fixture
def recorded(evaluate, server):
    server.script = play
    result = evaluate(CASES, *RECORD)
    server.received.clear()
    return result


def test_a_replay_gives_the_same_report_and_sends_nothing(evaluate, server, recorded):
    assert evaluate(CASES, *REPLAY).report == recorded.report
    assert server.received == []


def test_a_replay_takes_its_models_from_the_record(project, evaluate, recorded):
    assert "openai:m: 2 of 6 attempts passed" in project.run("eval", "cases.json", *REPLAY).stdout
    assert "has answers of `openai:m`, not" in evaluate(CASES, *REPLAY, target="gemini").stderr


def test_a_case_may_be_renamed_or_expect_something_else(evaluate, recorded):
    case = {"id": "moved", "prompt": "case 2", "expect": "close"}
    assert evaluate([case], *REPLAY).run["summary"]["passed"] == 1


def test_a_changed_request_gets_no_old_answer(evaluate, project, recorded):
    assert "messages or options differ" in evaluate([OPEN | {"system": "Hi."}], *REPLAY).stderr
    assert "has no answer" in evaluate([OPEN | {"id": "new", "prompt": "Hi"}], *REPLAY).stderr
    project.write("tools.json", TOOLS[:2])
    result = evaluate([OPEN], *REPLAY)
    assert result.exit_code == 2 and "the tools differ" in result.stderr


def test_recording_again_replaces_only_the_attempts_that_were_made(evaluate, server, recorded):
    server.answer([("open", {})])
    evaluate(CASES, *RECORD, "--case", "2")
    assert len(Path("run.jsonl").read_text().splitlines()) == len(CASES)
    assert evaluate(CASES, *REPLAY).run["summary"]["passed"] == 3


def test_a_record_that_an_editor_saved_still_replays(evaluate, project, recorded):
    project.write(
        "run.jsonl", ("\ufeff" + project.read("run.jsonl").replace("\n", "\r\n")).encode()
    )
    assert evaluate(CASES, *REPLAY).report == recorded.report


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "cannot read it"), ("", "is empty"), ('\n{"a": 1}', "run.jsonl:2: this is not a line")],
)
def test_what_is_no_record(evaluate, project, text, message):
    if text is not None:
        project.write("run.jsonl", text)
    result = evaluate([OPEN], *REPLAY)
    assert result.exit_code == 2 and message in result.stderr


def test_a_record_replaces_no_other_file(evaluate, project, server):
    project.write("run.jsonl", "notes")
    assert evaluate([OPEN], *RECORD).exit_code == 2
    assert evaluate([OPEN], "--record", "run.jsonl/below").exit_code == 2
    assert (project.read("run.jsonl"), server.received) == ("notes", [])


@pytest.mark.skipif(os.name == "nt", reason="needs SIGINT")
def test_ctrl_c_keeps_what_was_recorded(evaluate, server):
    evaluate(CASES, "--dry-run")
    third_is_asked, finished = Event(), Event()

    def script(body):
        if case_number(body) == 3:
            third_is_asked.set()
            finished.wait(60)
        return play(body)

    server.script = script
    options = ["--model", "openai:m", "--base-url", server.url, "--concurrency", "1", *RECORD]
    # A shell starts a job in the background with SIGINT ignored, and children inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen([sys.executable, "-m", "toolschema", "eval", "cases.json", *options])
    signal.signal(signal.SIGINT, before)
    try:
        assert third_is_asked.wait(60)
        run.send_signal(signal.SIGINT)
        assert run.wait(30) == 130
    finally:
        finished.set()
    assert evaluate(CASES[:2], *REPLAY).run["summary"]["errors"] == 0
