"""The exercises in docs/teaching.md: handing them out, and marking students' submissions."""
