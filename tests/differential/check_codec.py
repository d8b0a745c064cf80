"""The properties that need no office."""

import properties
import pytest
import strategies as some
from hypothesis import strategies as st

POLICY = {"mode": some.modes, "threshold": some.thresholds}
INPUTS = {
    "encodings_are_identical": {"sample": some.envelopes, **POLICY},
    "envelopes_keep_their_cells": {"sample": some.envelopes},
    "host_messages_arrive": {"sample": some.host_messages, **POLICY},
    "detectors_agree": {"sample": some.envelopes, **POLICY, "edits": some.damage},
    "damaged_frames_are_refused_alike": {"sample": some.worker_messages, **POLICY, "edits": some.damage},
    "policy_helpers_agree": {"rows": some.u64, "columns": some.u64, **POLICY, "bits": some.doubles},
    "form_never_shows_in_a_worker": {"grid": some.grids_2d, "code": st.sampled_from(properties.PROGRAMS)},
}


@pytest.mark.parametrize("name", INPUTS)
def test_property(holds, name):
    holds(getattr(properties, name), INPUTS[name])
