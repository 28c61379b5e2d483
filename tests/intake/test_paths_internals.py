"""Which names another system would refuse cannot be seen by running programs on this one."""

from hypothesis import given
from hypothesis import strategies as st

from grader.intake.files.screening import portable_path


@given(st.text(alphabet="aCON1 .-@:\\\n/", max_size=80))
def test_any_path_becomes_one_that_every_system_can_create(path):
    for name in portable_path(path).split("/"):
        assert name and name[0] not in "-@" and name[-1] not in ". " and not set(name) & set(":\\\n")
        assert name.split(".")[0].strip() != "CON" or name.startswith(" ")
