"""Phone numbers and mail addresses, each in the one form under which it is stored.

Every command loads this module, so each library is imported where it is used.
"""

import re
from email.utils import parseaddr, unquote
from functools import lru_cache

_NAME_AND_ADDRESS = re.compile(r"(.*)<([^<>]*)>", re.DOTALL)
_SAME_PROVIDER = {
    "googlemail.com": "gmail.com",
    **dict.fromkeys(("me.com", "mac.com"), "icloud.com"),
    **dict.fromkeys(("protonmail.com", "protonmail.ch", "pm.me"), "proton.me"),
    **dict.fromkeys(("yandex.com", "yandex.by", "yandex.kz", "ya.ru"), "yandex.ru"),
}
_IGNORES_DOTS = {"gmail.com", "proton.me"}


def phone(text: str, region: str | None = None) -> str | None:
    """The number in E.164 form. Without a region to dial from, it must begin with its country code."""
    import phonenumbers

    text = text.strip()
    try:
        number = phonenumbers.parse(text if region or "+" in text else "+" + text.removeprefix("00"), region)
    except phonenumbers.NumberParseException:
        return None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def name_and_address(text: str) -> tuple[str, str]:
    """Mail programs leave `@` and commas unquoted in a name, and the standard library then gives no address."""
    if found := _NAME_AND_ADDRESS.fullmatch(text.strip()):
        return unquote(found[1].strip()), found[2].strip()
    return parseaddr(text)


@lru_cache(maxsize=64)
def email(text: str) -> str | None:
    """The bare address in lower case, its domain in ASCII."""
    from email_validator import EmailNotValidError, validate_email

    try:
        found = validate_email(
            name_and_address(text.strip().removeprefix("mailto:"))[1], check_deliverability=False, test_environment=True
        )
    except EmailNotValidError:
        return None
    return f"{found.local_part}@{found.ascii_domain}".lower()


def mailbox(address: str) -> str:
    """The same for all spellings of one mailbox: with any `+tag`, and as its provider is known to allow."""
    local, at, domain = address.rpartition("@")
    domain = _SAME_PROVIDER.get(domain, domain)
    local = local.partition("+")[0] or local
    return (local.replace(".", "") if domain in _IGNORES_DOTS else local) + at + domain


def spellings(text: str) -> list[str]:
    """Every stored address that an operator could mean by this text."""
    if "@" in text:
        return [found] if (found := email(text)) else []
    import phonenumbers

    regions = [None] if "+" in text else [None, *sorted(phonenumbers.SUPPORTED_REGIONS)]
    return list(dict.fromkeys(found for region in regions if (found := phone(text, region))))
