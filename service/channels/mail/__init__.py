"""Email: out by SMTP; in by IMAP, an SMTP listener or a webhook."""
