import pytest

from tests.support import tool
from tests.workspace import CLEAN, STALE_IGNORE


def clashes(project, *arguments):
    """The files in each finding about two tools of one name."""
    findings = project.report("--select", "duplicate-name", *arguments)["findings"]
    return [sorted([f["file"], *(other["file"] for other in f["related"])]) for f in findings]


def test_files_with_lists_are_sets_of_their_own(project):
    project.write("a.yaml", CLEAN)
    project.write("b.yaml", CLEAN)
    assert clashes(project, "a.yaml", "b.yaml") == []


def test_single_tool_files_of_one_folder_are_one_set(project):
    for name in ("one/a.json", "one/b.json", "two/c.json"):
        project.write(name, tool())
    assert clashes(project, ".") == [["one/a.json", "one/b.json"]]
    assert clashes(project, "one/a.json") == []


@pytest.mark.parametrize("changed", ["tools/a.json", "tools/b.json"])
def test_the_hook_checks_a_single_tool_against_its_siblings(project, changed):
    project.write("tools/a.json", tool())
    project.write("tools/b.json", tool())
    project.write("tools/list.json", [tool()])
    project.write("tools/scratch.json", "{")
    assert clashes(project, "--hook", changed) == [["tools/a.json", "tools/b.json"]]
    assert project.report("--hook", changed)["summary"]["files"] == 1


@pytest.mark.parametrize("given", [["a.yaml"], ["more/b.yaml"], []])
def test_a_member_of_a_named_set_is_checked_against_the_whole(project, given):
    project.write("a.yaml", CLEAN)
    project.write("more/b.yaml", CLEAN)
    project.write("toolschema.toml", 'sets.agent = ["a.yaml", "more"]')
    assert clashes(project, *given) == [["a.yaml", "more/b.yaml"]]


def test_other_members_are_neither_reported_nor_fixed(project):
    project.write("a.json", [tool("drain_pond", "Open the sluice until the pond is empty.")])
    project.write("b.yaml", STALE_IGNORE)
    project.write("toolschema.toml", 'sets.agent = ["a.json", "b.yaml"]')
    assert project.found("--select", "missing-enum,unused-ignore", "--fix", "a.json") == []
    assert project.read("b.yaml") == STALE_IGNORE


def test_a_member_that_cannot_be_read_fails_the_run(project):
    project.write("a.yaml", CLEAN)
    project.write("toolschema.toml", 'sets.agent = ["a.yaml", "gone.yaml"]')
    assert project.run("lint", "a.yaml").exit_code == 2


def test_a_file_in_two_sets_is_reported_once_and_its_ignore_may_serve_either(project):
    project.write("a.yaml", CLEAN)
    project.write("b.json", [tool("drain_pond", "Open the sluice until the pond is empty.")])
    project.write("common.yaml", CLEAN + "    x-toolschema-ignore: [duplicate-name, missing-enum]")
    project.write("toolschema.toml", 'sets = {x = ["a.yaml", "c*"], y = ["b.json", "c*"]}')
    [finding] = project.report("--select", "duplicate-name,missing-enum,unused-ignore")["findings"]
    assert finding["message"] == "`missing-enum` finds nothing here to silence"
