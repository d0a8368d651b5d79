"""The run folder: results, traces, calls, records and resuming."""
