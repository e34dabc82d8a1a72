"""The proposed law, and where the fit of its constants starts."""

FORMULA: str = "a * angle + b * speed"
CONSTANTS: dict[str, float] = {"a": -1.0, "b": -1.0}
