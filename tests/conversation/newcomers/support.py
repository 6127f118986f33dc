DAY = "Mum did pickup and tea for both kids. The vendor on Church Road shouted at me."


def setting_up(room, *answers):
    claire = room.phone()
    room.stack("7H QS 3C")
    for text in ("JOIN", "Claire", *answers):
        claire.say(text)
    return claire


def sleepless(room):
    return room.phone().join("QC 3H QD", answers=["AUTO"] * 4, word="JOIN INSOMNIA")


def offered_dale(room):
    ray = room.phone().join()
    ray.say("7H QS We grilled ribs with Dale. The dolly lost a wheel.")
    room.tomorrow()
    assert "mention Dale? If so, reply YES" in ray.say("3C QS Diesel went up again and Dale said it would. Ribs again.")
    return ray
