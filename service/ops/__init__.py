"""What an operator needs: health, status, retries, players and backups."""
