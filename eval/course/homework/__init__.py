"""The exercises in docs/teaching.md: handing them out, and marking what comes back."""
