"""Getting mail in and out: SMTP, IMAP and providers' webhooks."""
