import pytest

from tests.channels.mail.parse.post import CLIENTS, TEXT, WROTE, Records, mail, quoted

CARD = "Ines Varga\nPiano tuner"
MARKS = "spades avoid\nclubs sacrifice\nhearts sacrifice\ndiamonds advantage\ndiamonds acquisition"


def joined(client=mail, under=""):
    records = Records()
    records.joining = True
    for answer in ("Ines", "working", MARKS, "8pm Lisbon"):
        assert records.read(client(answer + under)).text == answer
    records.joining = False
    return records


@pytest.mark.parametrize("client", CLIENTS.values())
@pytest.mark.parametrize("under", [f"\n{CARD}", f"\n\n-- \n{CARD}", "\n\nSent from my iPad"])
def test_set_up_answers_teach_the_signature_and_it_is_cut_once(client, under):
    records = joined(client, under)
    for story in ("It rained.", f"The note ended so:{under}"):
        assert records.read(client(story + under)).text.split() == story.split()
    assert "Piano" not in records.kept


@pytest.mark.parametrize("closing", ["Goodnight, diary.", "- Ines", "-- \nStill here."])
def test_a_habitual_closing_line_is_kept(closing):
    records = joined()
    for day in range(4):
        assert records.read(mail(f"Night {day}.\n\n{closing}")).text.split("\n")[-1] == closing.split("\n")[-1]


def test_a_new_signature_is_learned_when_it_comes_again_under_other_words():
    records = joined()
    found = [records.read(mail(f"{story}\n\n-- \n{CARD}")).text for story in ("One.", "One.", "Two.")]
    assert found == [f"One.\n\n--\n{CARD}", f"One.\n\n--\n{CARD}", "Two."]


def test_a_delimited_signature_below_the_quote_goes_at_once():
    assert joined().read(mail(f"Rain.\n\n{WROTE}\n{quoted(TEXT)}\n\n-- \n{CARD}")).text == "Rain."


@pytest.mark.parametrize(("inside", "kept"), [("Ines<br>Tuner", ""), ("I typed in here.", "\nI typed in here.")])
def test_a_marked_signature_goes_unless_it_reads_as_story(inside, kept):
    assert joined().read(mail(f'7H QS<div class="gmail_signature">{inside}</div>', "html")).text == "7H QS" + kept


@pytest.mark.parametrize("typed", ["and then it stopped", "It stopped and I ran", "Later<br>It stopped."])
def test_hasty_words_inside_a_marked_signature_are_kept(typed):
    found = joined().read(mail(f'7H QS<div class="gmail_signature">{typed}<br>Ines</div>', "html")).text
    assert found.startswith("7H QS\n" + typed.replace("<br>", "\n"))


def test_the_same_answer_to_every_question_teaches_the_signature():
    records = Records()
    for records.joining in (True, True, False):
        assert records.read(mail(f"AUTO\n\n{CARD}")).text == "AUTO"


@pytest.mark.parametrize(
    "footer",
    [
        "-- \nSent from my Android device with K-9 Mail. Please excuse my brevity.",
        "--\nDiese Nachricht wurde von meinem Android Mobiltelefon mit GMX Mail gesendet.",
        "Sent using Zoho Mail",
    ],
)
def test_a_new_clients_stock_footer_goes_at_once(footer):
    for body in (f"UNDO\n\n{footer}\n\n{WROTE}\n{quoted(TEXT)}", f"UNDO\n\n{WROTE}\n{quoted(TEXT)}\n\n{footer}"):
        assert joined().read(mail(body, X_Mailer="Another")).text == "UNDO"


def test_an_unknown_footer_is_learned_when_it_comes_again():
    records, footer = joined(), "Verzonden met de Duif Mail app."
    assert [records.read(mail(f"{story}\n\n{footer}")).text for story in ("One.", "Two.")] == [
        f"One.\n\n{footer}",
        "Two.",
    ]


def test_a_recurring_logo_is_dropped_and_a_photo_kept():
    records = joined()
    message = mail('Look.<img src="cid:a"><div id="Signature">Ines<img src="cid:b"></div>', "html")
    message.add_related(b"photo", "image", "png", cid="<a>")
    message.add_related(b"crest", "image", "png", cid="<b>")
    records.read(message)
    assert [file.data for file in records.read(message).files] == [b"photo"]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("Rain.\n\nBest wishes,", "Rain."), ("Rain.\nRegards", "Rain."), ("Rain.\nYours.", None), ("Thanks,", None)],
)
def test_a_closing_line_goes_with_the_signature_under_it(typed, kept):
    records = joined(under=f"\n\n{CARD}")
    assert records.read(mail(f"{typed}\n{CARD}")).text == (kept or typed)
    assert records.read(mail(typed)).text == typed
