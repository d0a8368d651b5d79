"""What all tools use: errors, limits, the workspace, downloads and settings files."""

import os

# Libraries that would report home. They read these when they load, and all else here loads later.
NO_TELEMETRY = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "ORT_DISABLE_TELEMETRY": "1",
}
for name, value in NO_TELEMETRY.items():
    os.environ.setdefault(name, value)
