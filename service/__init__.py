"""The service around the engine: channels, storage, the schedule and the web."""
