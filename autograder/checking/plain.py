"""Plain values as bytes: all that passes to or from a student's process.

A message is the length of a JSON tree, the tree, and the raw bytes of its arrays. Decoding
builds only numbers, text, containers and numeric arrays, so no code can arrive this way.
"""

import json
import math
import sys
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 16
MAX_ITEMS = 200_000
_LENGTH_BYTES = 8
_NUMERIC_KINDS = "biufc"
_SCALARS = (int, float, str, bool, type(None))


class NotPlain(ValueError):
    """A value past the limits, or bytes that are no message."""


class TensorData(np.ndarray[Any, Any]):
    """An array that is a torch tensor on the student's side. Judging it needs no torch."""


@dataclass(frozen=True)
class Opaque:
    """Takes the place of an object that is not a plain value."""

    type_name: str


def as_tensor(array: NDArray[Any]) -> TensorData:
    """Mark a case's input, so that the student's code receives it as a torch tensor."""
    return np.array(array).view(TensorData)


def encode(value: Any) -> bytes:
    buffers = bytearray()
    items = 0
    tensor = sys.modules["torch"].Tensor if "torch" in sys.modules else ()

    def pack(item: Any, depth: int) -> Any:
        nonlocal items
        items += 1
        if depth > MAX_DEPTH or items > MAX_ITEMS:
            raise NotPlain(f"it is nested over {MAX_DEPTH} deep or has over {MAX_ITEMS} items")
        if type(item) in _SCALARS:  # most items, which are spared the slower tests
            return item
        if isinstance(item, tensor):
            item = item.numpy(force=True).view(TensorData)
        if isinstance(item, np.ndarray | np.generic) and item.dtype.kind in _NUMERIC_KINDS:
            if len(buffers) + item.nbytes > MAX_BYTES:
                raise NotPlain(f"it is larger than {MAX_BYTES // 2**20} MB")
            tag = "tensor" if isinstance(item, TensorData) else "array"
            node = [tag, item.dtype.str, item.shape, len(buffers)]
            buffers.extend(np.asarray(item).tobytes())
            return node
        if isinstance(item, int | float | str):  # a subclass
            return item
        if isinstance(item, tuple | list):
            tag = "tuple" if isinstance(item, tuple) else "list"
            return [tag, [pack(part, depth + 1) for part in item]]
        if isinstance(item, dict) and all(isinstance(key, str) for key in item):
            return ["dict", {key: pack(part, depth + 1) for key, part in item.items()}]
        if isinstance(item, np.random.Generator):
            return ["rng", item.bit_generator.state]
        return ["opaque", item.type_name if isinstance(item, Opaque) else type(item).__name__]

    tree = json.dumps(pack(value, 0)).encode()
    return len(tree).to_bytes(_LENGTH_BYTES) + tree + buffers


def decode(message: bytes, *, tensors: bool = False) -> Any:
    """The value in a message. With `tensors`, marked arrays become real torch tensors."""
    start = _LENGTH_BYTES + int.from_bytes(message[:_LENGTH_BYTES])
    unread = len(message) - start

    def unpack(node: Any, depth: int) -> Any:
        nonlocal unread
        if depth > MAX_DEPTH:
            raise ValueError("nested too deep")
        match node:
            case None | float() | str():
                return node
            case int():
                return node if abs(node) < 2**63 else Opaque("huge int")
            case ["tuple" | "list" as tag, list(items)]:
                values = [unpack(item, depth + 1) for item in items]
                return tuple(values) if tag == "tuple" else values
            case ["dict", dict(items)]:
                return {key: unpack(item, depth + 1) for key, item in items.items()}
            case ["array" | "tensor" as tag, str(dtype), list(shape), int(offset)]:
                if np.dtype(dtype).kind not in _NUMERIC_KINDS:
                    raise ValueError("not numeric")
                count = math.prod(int(side) for side in shape)
                flat = np.frombuffer(message, dtype, count, start + offset)
                unread -= flat.nbytes
                if unread < 0:  # else a short message could name its bytes a million times
                    raise ValueError("arrays overlap")
                array = flat.reshape(shape).copy()
                if tag == "array":
                    return array if shape else array[()]
                return _torch_tensor(array) if tensors else array.view(TensorData)
            case ["rng", dict(state)]:
                rng = np.random.default_rng()
                rng.bit_generator.state = state
                return rng
            case ["opaque", str(type_name)]:
                return Opaque(type_name[:80])
        raise ValueError("unknown node")

    try:
        return unpack(json.loads(message[_LENGTH_BYTES:start]), 0)
    except (
        ValueError,
        TypeError,
        LookupError,
        OverflowError,
        RecursionError,
        SyntaxError,
    ) as error:
        raise NotPlain("the bytes are not a plain value") from error


def _torch_tensor(array: NDArray[Any]) -> Any:
    import torch

    return torch.from_numpy(array)


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_LENGTH_BYTES))
    stream.write(message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """The next message on a stream. Raises EOFError when the other side has gone."""
    size = int.from_bytes(stream.read(_LENGTH_BYTES))
    if size > 2 * MAX_BYTES:
        raise NotPlain("the message is too large")
    message = stream.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message
