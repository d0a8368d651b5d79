"""GAIA's official scorer. The rule lives in `agent`, whose votes are counted by it too."""

from agent.postprocess.match import gaia_match

__all__ = ["gaia_match"]
