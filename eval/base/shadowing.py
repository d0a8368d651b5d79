"""On import, raise a clear error if the user's agent.py or tools.py hides one of our packages."""

from importlib.util import find_spec
from pathlib import Path

for _name in ("agent", "tools"):
    _origin = getattr(find_spec(_name), "origin", None)
    if _origin and Path(_origin).resolve().parent != Path(__file__).resolve().parents[2] / _name:
        raise ImportError(
            f"{_origin} hides gaia-agent's package `{_name}`. Rename it, or start Python in "
            'another folder and call evaluate(agent="FOLDER/FILE.py:NAME").'
        )
