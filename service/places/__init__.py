"""Times of day and time zones, as people type them."""
