"""A scratch Node project, with the packages that `make test-typescript` installs."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from toolschema.codegen.typescript import typescript_module

HERE = Path(__file__).parent
# The module has to compile under whatever a project has turned on.
CHECKS = [
    *("strict", "exactOptionalPropertyTypes", "noUncheckedIndexedAccess", "noImplicitOverride"),
    *("noUnusedLocals", "noUnusedParameters", "noImplicitReturns", "noFallthroughCasesInSwitch"),
    *("noPropertyAccessFromIndexSignature", "verbatimModuleSyntax", "erasableSyntaxOnly"),
]


class NodeProject:
    def __init__(self, folder):
        self.folder = folder
        (folder / "node_modules").symlink_to((HERE / "node_modules").resolve(strict=True))
        shutil.copy(HERE / "driver.js", folder)
        options = {"module": "nodenext", "target": "es2022", "skipLibCheck": True}
        options |= dict.fromkeys(CHECKS, True)
        self.write("tsconfig.json", json.dumps({"compilerOptions": options}))
        self.write("package.json", '{"type": "module"}')

    def write(self, name, text):
        (self.folder / name).write_text(text, "utf-8")

    def add(self, module, conversion):
        self.write(f"{module}.ts", typescript_module(conversion))

    def compile(self):
        self.run("node_modules/.bin/tsc")

    def decode(self, calls):
        """For each module, name and arguments: the decoded call, or the text of `InvalidCall`."""
        return json.loads(self.run("node", "driver.js", stdin=json.dumps(calls)))

    def run(self, *command, stdin=""):
        done = subprocess.run(
            command,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def node(tmp_path):
    return NodeProject(tmp_path)
