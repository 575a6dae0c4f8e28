"""Writes ONNX graphs from a model's weights, with linear layers that multiply in 8 bits."""

from collections.abc import Mapping, Sequence
from functools import cache, reduce
from typing import Any

from riverbank.errors import needs_extra
from riverbank.semantic.runtime import session

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np
    from onnx import helper, numpy_helper

# An orthonormal Hadamard matrix of order 128. A transformer's states have a few channels far larger than the rest,
# which would leave the rest only a step or two of a byte's range. This rotation spreads them over their block.
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 7) / 128**0.5).astype(np.float32)
_LARGEST, _MIDDLE = np.float32(127), np.uint8(128)
_EXTENSIONS = "com.microsoft"


class Graph:
    """A value in the graph is known by its name, and each method that adds an operator returns that of its output."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._weights = weights
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._in_bytes: dict[str, tuple[str, str]] = {}

    def input(self, name: str, kind: type, shape: Sequence[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), shape))
        return name

    def weight(self, name: str) -> Any:
        return self._weights[name].astype(np.float32)

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is not a name is a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, layer: str, rows: str) -> str:
        return self.add("Gemm", rows, self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias"), transB=1)

    def quantised_linear(self, layer: str, rows: str) -> str:
        """Rotates both the rows and the weights, which leaves their product as it was, and scales each row alone."""
        weight = self.weight(f"{layer}.weight")
        weight = (weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        steps = np.abs(weight).max(1) / _LARGEST
        weight /= steps[:, None]
        if rows not in self._in_bytes:
            self._in_bytes[rows] = self._quantised(rows, weight.shape[1])
        codes, scales = self._in_bytes[rows]
        rounded = np.rint(weight, out=weight).T
        product = self.product_of_bytes(codes, rounded, steps, is_signed=_signed_sums_are_exact())
        return self.add("Add", self.add("Mul", product, scales), self.weight(f"{layer}.bias"))

    def product_of_bytes(self, codes: str, weight: Any, steps: Any, *, is_signed: bool) -> str:
        """`weight` has whole numbers. The result is the same whether they are kept in signed bytes or not."""
        zero = np.int8(0) if is_signed else _MIDDLE
        factors = codes, (weight + zero).astype(zero.dtype)
        return self.add("MatMulIntegerToFloat", *factors, np.float32(1), steps, _MIDDLE, zero, domain=_EXTENSIONS)

    def serialised(self, *outputs: str) -> bytes:
        results = list(map(helper.make_empty_tensor_value_info, outputs))
        graph = helper.make_graph(self._nodes, "model", self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(_EXTENSIONS, 1)]
        return bytes(helper.make_model(graph, ir_version=10, opset_imports=versions).SerializeToString())

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _quantised(self, rows: str, width: int) -> tuple[str, str]:
        """Returns the rotated rows as bytes, and the scale of each."""
        blocks = self.add("Reshape", rows, [-1, len(_ROTATION)])
        rotated = self.add("Reshape", self.add("MatMul", blocks, _ROTATION), [-1, width])
        scales = self.add("Div", self.add("ReduceMax", self.add("Abs", rotated), [1]), _LARGEST)
        return self.add("QuantizeLinear", self.add("Div", rotated, scales), np.float32(1), _MIDDLE), scales


@cache
def _signed_sums_are_exact() -> bool:
    """Signed weights are twice as fast, but their sums overflow on an x86 processor without VNNI. So this tries one."""
    graph, largest = Graph({}), np.full(_ROTATION.shape, _LARGEST)
    product = graph.product_of_bytes(
        graph.input("codes", np.uint8, largest.shape), largest, np.float32(1), is_signed=True
    )
    (sums,) = session(graph.serialised(product)).run(None, {"codes": (largest + _MIDDLE).astype(np.uint8)})
    return np.array_equal(sums, largest @ largest)
