"""Phone numbers and mail addresses, each in the one form under which it is stored."""

from email.utils import parseaddr

import phonenumbers
from email_validator import EmailNotValidError, validate_email


def phone(text: str, region: str | None = None) -> str | None:
    """The number in E.164 form. Without a region to dial from, it must begin with its country code."""
    text = text.strip()
    try:
        number = phonenumbers.parse(text if region or "+" in text else "+" + text.removeprefix("00"), region)
    except phonenumbers.NumberParseException:
        return None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def email(text: str) -> str | None:
    """The bare address in lower case, its domain in ASCII."""
    try:
        found = validate_email(
            parseaddr(text.strip().removeprefix("mailto:"))[1], check_deliverability=False, test_environment=True
        )
    except EmailNotValidError:
        return None
    return f"{found.local_part}@{found.ascii_domain}".lower()


def spellings(text: str) -> list[str]:
    """Every stored address that an operator could mean by this text."""
    if "@" in text:
        return [found] if (found := email(text)) else []
    regions = [None] if "+" in text else [None, *sorted(phonenumbers.SUPPORTED_REGIONS)]
    return list(dict.fromkeys(found for region in regions if (found := phone(text, region))))
