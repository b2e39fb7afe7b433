"""Time whole processes side by side with schemafit, and `decode` for each call.

usage: run.py [FOLDER]     with MCP tool lists to use; without it, the tools are made up
"""

import compileall
import json
import platform
import shutil
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

from inputs import made_up, repeated
from ruamel.yaml import YAML

import toolschema

RUNS = {10: 9, 100: 7, 2_000: 3, 20_000: 2}
BIN = Path(sys.executable).parent
# A child starts with its parent's peak memory, so a small process stands between.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


def measure(command, folder):
    """Seconds, and peak megabytes."""
    printed = subprocess.check_output([sys.executable, "-S", "-c", MEASURE, *command], cwd=folder)
    seconds, peak, status = map(float, printed.split())
    if status not in (0, 1):
        sys.exit(f"{' '.join(map(str, command[:6]))} exited {status:.0f}")
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def prepare(folder, tools):
    """Write the inputs, and give each command by its name."""
    # One tool to a line: indented, 20,000 real ones would be over the limit for a file.
    text = '{"tools": [\n' + ",\n".join(map(json.dumps, tools)) + "\n]}"
    (folder / "tools.json").write_text(text)
    yaml = YAML(typ="safe")
    yaml.default_flow_style = yaml.sort_base_mapping_type_on_output = False
    yaml.dump(json.loads(text), folder / "tools.yaml")
    (folder / "toolschema.toml").write_text('targets = ["openai-strict", "anthropic", "gemini"]\n')
    schemas = [f"{number}.json" for number in range(len(tools))]
    for name, tool in zip(schemas, tools, strict=True):
        (folder / name).write_text(json.dumps(tool["inputSchema"], indent=2))
    lint = [BIN / "toolschema", "lint", "--format", "json"]
    convert = [BIN / "toolschema", "convert", "--isolated", "--skip-invalid", "--to", "gemini"]
    peer = [BIN / "schemafit", "lint", "--provider", "openai,anthropic,gemini", "--format", "json"]
    return {
        "schemafit": [*peer, *schemas],
        "lint, JSON": [*lint, "--isolated", "tools.json"],
        "lint, YAML": [*lint, "--isolated", "tools.yaml"],
        "lint, JSON, with config": [*lint, "tools.json"],
        "lint, YAML, with config": [*lint, "tools.yaml"],
        "convert to gemini": [*convert, "tools.json"],
    }


def best_of(runs, tools):
    """Interleaved, and the best of each, because machines are noisy."""
    with tempfile.TemporaryDirectory() as name:
        commands = prepare(Path(name), tools)
        rounds = [{job: measure(c, name) for job, c in commands.items()} for _ in range(runs)]
    return {job: min(round[job] for round in rounds) for job in commands}


def decode_microseconds():
    conversion = toolschema.load(Path(__file__).parents[1] / "fixtures/tools.yaml").convert(
        "openai-strict"
    )
    call = {"query": "late delivery", "status": "open", "opened_after": None, "limit": 20}
    text = json.dumps(call)
    return min(timeit.repeat(lambda: conversion.decode("search_tickets", text), number=2_000)) * 500


def main():
    if not shutil.which("schemafit", path=BIN):
        sys.exit("schemafit is not installed here; run `make benchmark`")
    compileall.compile_dir(Path(toolschema.__file__).parent, quiet=1)
    columns = {}
    for size, runs in RUNS.items():
        print(f"timing {size:,} tools", file=sys.stderr)
        columns[size] = best_of(
            runs, repeated(sys.argv[1], size) if sys.argv[1:] else made_up(size)
        )
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    print("| | " + " | ".join(f"{size:,} tools" for size in columns) + " |")
    print("|---" * (len(columns) + 1) + "|")
    for job in columns[10]:
        cells = ("{:.2f} s, {:.0f} MB".format(*column[job]) for column in columns.values())
        print(f"| {job} | {' | '.join(cells)} |")
    ratios = (f"{c['lint, JSON'][0] / c['schemafit'][0]:.1f}" for c in columns.values())
    print(f"| lint over schemafit | {' | '.join(ratios)} |")
    print(f"\nA warm decode takes {decode_microseconds():.0f} microseconds.")


if __name__ == "__main__":
    main()
