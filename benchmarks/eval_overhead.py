"""Time what `toolschema eval` adds to each request, against a server on loopback.

usage: eval_overhead.py

The figure is the process's CPU time for each further request: writing it, HTTP, decoding, scoring,
recording and reporting. The server runs in another process, so none of its time counts.
"""

import json
import resource
import subprocess
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from inputs import made_up

CEILING_MS = 5
FEW, MANY = 100, 1_100  # cases; the difference leaves out starting and converting
RUNS = 3
CALLED = {
    "name": "get_order",
    "description": "Look up an order.",
    "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}}},
}
CALL = {"id": "1", "type": "function", "function": {"name": "get_order", "arguments": '{"id":"A"}'}}
CHOICE = {"message": {"role": "assistant", "tool_calls": [CALL]}, "finish_reason": "tool_calls"}
ANSWER = json.dumps({"choices": [CHOICE]}).encode()


class Model(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Length", str(len(ANSWER)))
        self.end_headers()
        self.wfile.write(ANSWER)

    def log_message(self, *arguments):
        pass


def cpu_seconds(url, tools, case_count):
    """Run `eval`, with every case passing, and give the CPU time that it took."""
    expect = [{"get_order": {"id": "A"}}]
    cases = [{"prompt": f"Where is order {n}?", "expect": expect} for n in range(case_count)]
    command = [sys.executable, "-m", "toolschema", "eval", "cases.json", "--fail-under", "1"]
    options = ["--model", "openai-strict:m", "--base-url", url, "--record", "answers.jsonl"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tools.json").write_text(json.dumps({"tools": tools}))
        Path(folder, "cases.json").write_text(json.dumps({"tools": "tools.json", "cases": cases}))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, *options], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def overhead_ms(url, tool_count):
    tools = [CALLED, *made_up(tool_count - 1)]
    few, many = (min(cpu_seconds(url, tools, n) for _ in range(RUNS)) for n in (FEW, MANY))
    return (many - few) / (MANY - FEW) * 1000


def main():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        figures = {count: overhead_ms(url, count) for count in (10, 128)}
        server.shutdown()
    for count, figure in figures.items():
        print(f"With {count} tools, eval adds {figure:.1f} ms to a request.")
    if max(figures.values()) >= CEILING_MS:
        sys.exit(f"That is over the ceiling of {CEILING_MS} ms.")


if __name__ == "__main__":
    main()
