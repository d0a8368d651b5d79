"""The model that runs on this computer."""
