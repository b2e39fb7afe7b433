"""What users stored with a release still opens whole.

Each folder of `fixtures/stored` is a project as that release read and wrote it. Never edit one.
"""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parents[1] / "fixtures/stored").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, project):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return project


def test_the_baseline_hides_each_finding_that_it_recorded(stored):
    recorded = json.loads(Path("baseline.json").read_text())["findings"]
    run = stored.run("lint")
    assert run.exit_code == 0
    assert f"The baseline hides {len(recorded)} findings." in run.stdout


def test_the_spec_config_and_profile_give_the_same_outputs(stored):
    run = stored.run("build", "--check")
    assert (run.exit_code, run.stderr) == (0, "2 outputs up to date.\n")
