"""Model files: a msgspec struct as JSON, under a kind and a format version. Loading one runs no code."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Generic, Literal, TypeVar

import msgspec
import numpy as np

from streamnem.errors import StreamnemError

Model = TypeVar("Model", bound=msgspec.Struct)


class _Envelope(msgspec.Struct, frozen=True):
    kind: str
    format: int
    model: msgspec.Raw


class _Array(msgspec.Struct, frozen=True):
    """A numpy array of numbers. JSON holds `data` as base64."""

    dtype: Literal["|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"]
    shape: list[int]
    data: bytes


@dataclass(frozen=True)
class ModelFormat(Generic[Model]):
    """How one kind of model is stored. Fields of `struct` may be numpy arrays, which load read-only."""

    kind: str
    version: int
    struct: type[Model]

    def save(self, model: Model, file: BinaryIO) -> None:
        body = msgspec.Raw(msgspec.json.encode(model, enc_hook=_pack))
        file.write(msgspec.json.encode(_Envelope(self.kind, self.version, body)) + b"\n")

    def load(self, path: str | Path) -> Model:
        retrain = f"Make one with `streamnem {self.kind} train`."
        try:
            envelope = msgspec.json.decode(Path(path).read_bytes(), type=_Envelope)
        except ValueError as error:
            raise StreamnemError(f"{path} is not a streamnem model, or is cut short. {retrain}") from error
        if envelope.kind != self.kind:
            raise StreamnemError(f"{path} is a model for {envelope.kind!r}, not {self.kind!r}. {retrain}")
        if envelope.format != self.version:
            remedy = "Upgrade streamnem." if envelope.format > self.version else retrain
            raise StreamnemError(
                f"{path} has format {envelope.format}, and this streamnem reads {self.version}. {remedy}"
            )
        try:
            return msgspec.json.decode(envelope.model, type=self.struct, dec_hook=_unpack)
        except ValueError as error:
            raise StreamnemError(f"{path} is damaged ({error}). {retrain}") from error


def _pack(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        fields = {"dtype": value.dtype.str, "shape": value.shape, "data": value.tobytes()}
        return msgspec.convert(fields, _Array)
    raise NotImplementedError(f"A model cannot hold a {type(value).__name__}.")


def _unpack(_expected: type, fields: Any) -> Any:
    array = msgspec.convert(fields, _Array)
    return np.frombuffer(array.data, array.dtype).reshape(array.shape)
