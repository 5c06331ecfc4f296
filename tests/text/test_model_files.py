import pickle

import msgspec
import numpy as np
import pytest
from numpy.typing import NDArray

from streamnem.errors import StreamnemError
from streamnem.text.extra import text_extra
from streamnem.text.model_files import ModelFormat


class Weights(msgspec.Struct, frozen=True):
    words: list[str]
    matrix: NDArray[np.float32]
    bias: float


FORMAT = ModelFormat("relations", 2, Weights)
WEIGHTS = Weights(["电影", "film"], np.arange(6, dtype=np.float32).reshape(3, 2).T, np.float32(0.5))


def saved(tmp_path, model_format=FORMAT):
    path = tmp_path / "weights.model"
    with path.open("wb") as file:
        model_format.save(WEIGHTS, file)
    return path


def test_a_model_comes_back_as_it_was_saved(tmp_path):
    loaded = FORMAT.load(saved(tmp_path))
    assert (loaded.words, loaded.bias) == (["电影", "film"], 0.5)
    np.testing.assert_array_equal(loaded.matrix, WEIGHTS.matrix, strict=True)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (ModelFormat("relations", 3, Weights), "format 3.*Upgrade streamnem"),
        (ModelFormat("relations", 1, Weights), "format 1.*streamnem relations train"),
        (ModelFormat("mentions", 2, Weights), "a model for 'mentions', not 'relations'"),
    ],
)
def test_another_kind_or_format_is_refused(tmp_path, other, message):
    with pytest.raises(StreamnemError, match=message):
        FORMAT.load(saved(tmp_path, other))


@pytest.mark.parametrize("content", [b"", b"[1, 2]", b'{"kind": "\xff"}', pickle.dumps({"bias": 1})])
def test_a_file_that_is_no_model_is_refused(tmp_path, content):
    path = tmp_path / "other"
    path.write_bytes(content)
    with pytest.raises(StreamnemError, match="not a streamnem model"):
        FORMAT.load(path)


@pytest.mark.parametrize(("good", "bad"), [(b"<f4", b"|O"), (b"[2,3]", b"[2,4]"), (b'"bias"', b'"b"')])
def test_a_damaged_model_is_refused(tmp_path, good, bad):
    path = saved(tmp_path)
    path.write_bytes(path.read_bytes().replace(good, bad))
    with pytest.raises(StreamnemError, match="damaged"):
        FORMAT.load(path)


def test_a_missing_library_names_the_install_command():
    with pytest.raises(StreamnemError, match=r"absent_library.*install '\.\[text\]'"), text_extra("Parsing"):
        __import__("absent_library.parser")
