import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def test_a_clone_finds_its_rules_without_an_editable_install():
    # Python run in a clone imports the clone. `-S` hides whatever is installed.
    code = "from toolschema.rulebook import RULEBOOK; print(RULEBOOK)"
    ran = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert Path(ran.stdout.strip()) == ROOT / "rules"
