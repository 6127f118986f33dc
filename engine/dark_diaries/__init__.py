"""Dark Diaries: three cards a day, four reserves and sixteen sub-rules."""
