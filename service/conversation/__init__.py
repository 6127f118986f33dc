"""What a player's message does, and what it is answered."""
