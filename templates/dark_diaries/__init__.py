"""Dark Diaries in words."""
