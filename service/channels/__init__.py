"""How messages travel. A channel knows nothing of the game or of the database."""
