"""Stock lines, the first time that they are seen, from a client that has added none before."""

import pytest

from tests.channels.mail.parse.post import CLIENTS, TEXT, WROTE, mail, quoted
from tests.channels.mail.parse.test_signatures import CARD, joined

AVAST = "-- \nThis email has been checked for viruses by Avast antivirus software.\nwww.avast.com"
BADGE = "<https://www.avast.com/sig-email?utm_medium=email&utm_campaign=sig-email>"
FOOTERS = [
    "Sent from my iPhone",
    "Sent from my Verizon, Samsung Galaxy smartphone\nGet Outlook for Android<https://aka.ms/AAb9ysg>",
    "Sent from my T-Mobile 5G Device",
    "Sent via the Samsung Galaxy S21 FE 5G, an AT&T 5G smartphone",
    "Sent from Mail<https://go.microsoft.com/fwlink/?LinkId=550986> for Windows 10",
    "Sent with [Proton Mail](https://proton.me/mail/home) secure email.",
    "Sent from Yahoo Mail on Android",
    "Sent from the all new AOL app for iOS",
    "Von meinem iPad gesendet",
    "Gesendet von Outlook für iOS",
    "Envoyé de mon iPhone",
    "Envoyé à partir de Outlook pour Android",
    "Enviado desde mi smartphone Samsung Galaxy.",
    "Enviado do meu iPhone",
    "Inviato da iPhone",
    "Verstuurd vanaf mijn iPhone",
    "Skickat från min iPhone",
    "Lähetetty iPhonesta",
    "Wysłane z iPhone'a",
    "Отправлено с iPhone",
    "iPhone’umdan gönderildi",
    "\u202bנשלח מה-iPhone שלי\u202c",
    "iPhoneから送信",
    "发自我的iPhone",
    "나의 iPhone에서 보냄",
    AVAST,
    f"{BADGE}\nVirus-free.www.avast.com\n{BADGE}\n<#DAB4FAD8-2DD7-40BB-A1B8-4E2AA1F9FDF2>",
    "---\nDiese E-Mail wurde von AVG auf Viren geprüft.\nhttps://www.avg.com",
    "L'absence de virus dans ce courrier électronique a été vérifiée par le logiciel antivirus Avast.\nwww.avast.com",
    "-----\nNo virus found in this message.\nChecked by AVG - www.avg.com\nVersion: 2016.0.7 / Virus Database: 4/13",
    f"Sent from my iPad\n\n{AVAST}",
]
STORIES = [
    "Sent from my grave",
    "Sent from my dead sister's iPhone",
    "Sent from my iPhone At The Bottom Of The Lake",
    "Sent from my iPhone?",
    "“Sent from my iPhone”",
    "> Sent from my iPhone",
    "Sent from my iPhone\n🔥",
    "The last line of the tablet read:\n\nSent from my iPhone",
    "Get out",
    "Get the phone",
    "Sent from the Mail Room",
    "Von meinem Grab gesendet",
    "Virus-free. At last.",
    "This email has been checked for viruses by something that is not a program.",
]


@pytest.mark.parametrize("footer", FOOTERS)
def test_a_stock_footer_goes_wherever_the_client_puts_it(footer):
    below = mail(f"Rain.\n\n{WROTE}\n{quoted(TEXT)}\n\n{footer}")
    for message in (CLIENTS["above"](f"Rain.\n\n{footer}"), CLIENTS["html"](f"Rain.\n{footer}"), below):
        assert joined().read(message).text == "Rain."


@pytest.mark.parametrize("story", STORIES)
def test_story_that_looks_like_one_stays(story):
    assert joined().read(CLIENTS["above"](f"Rain.\n\n{story}")).text == f"Rain.\n\n{story}"


@pytest.mark.parametrize("above", ["***", "🔥🔥", "https://example.org/gate", "Sent from my iPhone"])
def test_the_line_above_a_footer_stays(above):
    assert joined().read(mail(f"Rain.\n{above}\n\nSent from my iPhone")).text == f"Rain.\n{above}"


def test_a_new_scanner_does_not_hide_a_known_signature():
    records = joined(under=f"\n\n{CARD}")
    assert records.read(mail(f"Rain.\n\n{CARD}\n\n{WROTE}\n{quoted(TEXT)}\n\n{AVAST}")).text == "Rain."
    assert records.read(mail(f"Rain.\n\n{CARD}\n\n{AVAST}")).text == "Rain."


def test_a_scanners_banner_does_not_hide_the_play_under_it():
    banner = '<table><tr><td>Virus-free. <a href="https://www.avast.com/sig-email">www.avast.com</a></td></tr></table>'
    assert joined().read(mail(f"{banner}<div>7H QS Rain.</div>{banner}", "html")).text == "7H QS Rain."
