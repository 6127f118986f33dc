"""Stand-ins for providers, on loopback. Each is a context manager, and its `env` holds our settings for it."""
