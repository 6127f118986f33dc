"""Private chats with a Telegram bot, by long polling."""
