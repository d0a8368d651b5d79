"""What all our models share: the reply, the retries, and how a failure is classified."""
