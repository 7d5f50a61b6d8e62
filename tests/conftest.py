import pytest

import ontosim


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file in the test's folder, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def animals():
    """Seven concepts. A bat is a mammal and a flier."""
    return ontosim.load(
        {
            "mammal": "animal",
            "flier": "animal",
            "dog": "mammal",
            "cat": "mammal",
            "bat": ["mammal", "flier"],
            "owl": "flier",
        }
    )


@pytest.fixture(scope="session")
def yeast(go):
    return ontosim.read_annotations("yeast", go.within("BP"))
