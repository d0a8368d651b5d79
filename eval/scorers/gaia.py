"""GAIA's official scorer. It is defined in `agent`, which also uses it to count votes."""

from agent.postprocess.match import gaia_match

__all__ = ["gaia_match"]
