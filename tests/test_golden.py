import pytest

from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from tests import golden


def test_no_part_changes_its_results_under_the_same_revision():
    stored, runs = golden.stored(), golden.measured()
    if changes := golden.unannounced(stored, runs):
        pytest.fail(golden.WAYS_OUT.format(changes=changes), pytrace=False)
    outdated = stored.keys() ^ runs.keys()
    outdated |= {
        n for n in stored.keys() & runs.keys() if not golden.comparable(stored[n], runs[n])
    }
    assert not outdated, "These have new parts, settings or revisions: run `make golden`."


def test_every_built_in_part_has_a_golden_run():
    covered = {part for run in golden.stored().values() for part in run["revisions"]}
    registries = {"sampler": SAMPLERS, "loss": LOSSES, "model": MODELS, "task": TASKS}
    assert covered == {f"{role} {name}" for role, r in registries.items() for name in r.entries}
