from contextlib import closing

from service.channels.base import Address
from service.channels.sms import reading
from service.practice import Practice
from service.settings import Settings
from tests.room import ANSWERS, code_in

PHONE = "+12025550177"


def test_delete_leaves_nothing_in_sqlites_files_even_if_a_read_was_open(tmp_path):
    room = Practice(Settings(data_dir=tmp_path))

    def say(text):
        sent = room.receive(reading.arrival({"MessageSid": str(hash(text)), "From": PHONE, "Body": text}))
        return sent[-1][1].letter.blocks[0].text

    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir() if not path.name.endswith("-shm"))

    with closing(room.context):
        for text in ("JOIN", "Mara", *ANSWERS, "OK", "An unrepeatable secret."):
            say(text)
        assert b"unrepeatable" in stored()
        code = code_in(say("DELETE"), "DELETE")
        with room.context.read() as work:
            assert work.player_at(Address("sms", PHONE))
            assert "erased" in say(f"DELETE {code}")
        room.next_day()
        assert (b"unrepeatable" in stored(), PHONE.encode() in stored()) == (False, False)
