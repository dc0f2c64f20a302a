"""Reading the reports of earlier releases."""

from typing import Any


def upgraded(content: dict[str, Any]) -> dict[str, Any]:
    """Before 0.8, a report did not name its input, and ``metrics`` held only fractions, and none of a pretext task."""
    if "fractions" in content:
        return content
    if (content.get("settings") or {}).get("data.skeleton"):
        content = content | {"input_unit": "poses"}
    elif "the features' extractor" in (content.get("cost") or {}).get("not_counted", ()):
        content = content | {"input_unit": "features"}
    if "pretext" not in content:
        return content | {"fractions": list(content.get("metrics", {}))}
    numbers = {name: value for name, value in content["pretext"].items() if isinstance(value, float)}
    return content | {"metrics": {name: numbers[name] for name in numbers if name not in ("gain", "standard_error")}}
