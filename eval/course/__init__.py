"""The Agents Course's scoring service: taking part in it, and hosting one like it."""
