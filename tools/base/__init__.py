"""What all tools use: errors, limits, the workspace, downloads and settings files."""

import os

# These turn off libraries' telemetry. A library reads them when it loads, which is after this file.
NO_TELEMETRY = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "ORT_DISABLE_TELEMETRY": "1",
}
for name, value in NO_TELEMETRY.items():
    os.environ.setdefault(name, value)
