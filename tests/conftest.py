import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from streamnem.errors import StreamnemError

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of benchmark data beside the checkout, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the folder ../shared is absent")
    return folder


def require(present, missing):
    """Skip a test that lacks something which pip does not install. In CI it must run."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(missing)


@pytest.fixture(scope="session")
def english_model():
    require(find_spec("en_core_web_sm"), "run: python -m spacy download en_core_web_sm")


@pytest.fixture(scope="session")
def relation_models(english_model):
    from streamnem.text.relations import encoder, wordnet

    require(encoder.is_downloaded(), "run: streamnem relations download")
    try:
        wordnet.lexicon("noun")
    except StreamnemError as error:
        require(False, str(error))
