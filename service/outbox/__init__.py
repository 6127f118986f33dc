"""The way out: writing letters, and sending what is owed."""
