"""The baseline for bursts: the same prompts, sent the way a tutorial would.

One APScheduler job a player, misfires off, an ORM session a job, and an EmailMessage over a new connection, the
synchronous Twilio client or a python-telegram-bot `Bot`, with the product's own picture and layout. Its commits queue
on a lock, which is quicker than SQLite's busy handler.
As in the product, a hand is durable before it is sent, and the sending is recorded afterwards.
Its argument is the number of threads. Each line of standard input lists the players who are now due.
"""

import asyncio
import secrets
import smtplib
import sys
import threading
import time
from dataclasses import replace
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import formatdate
from random import SystemRandom
from zoneinfo import ZoneInfo

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from sqlalchemy import create_engine, event
from sqlalchemy.orm import DeclarativeBase, relationship, sessionmaker
from telegram import Bot
from twilio.rest import Client

from engine import diary
from engine.chance import Chance
from service.channels.telegram import keyboard, parts, picture
from service.games import GAMES
from service.outbox import buttons, enqueue, prompts
from service.players import prompt_times
from service.settings import load
from service.store import tables
from service.store.context import database_url
from service.store.records import Notebook
from service.store.records import Player as Loaded
from service.store.work import PAGE
from templates import layout
from templates.letter import Block
from templates.wording import phrase


class Model(DeclarativeBase):
    pass


class Contact(Model):
    __table__ = tables.contacts


class Diary(Model):
    __table__ = tables.diaries


class Page(Model):
    __table__ = tables.pages


class Message(Model):
    __table__ = tables.outbox


class Player(Model):
    __table__ = tables.players
    contact = relationship(Contact, uselist=False, lazy="joined")
    diary = relationship(Diary, uselist=False, lazy="joined")


settings, chance, threads = load(), Chance(SystemRandom()), threading.local()
THREADS = int(sys.argv[1])
engine = create_engine(database_url(settings), connect_args={"timeout": 120}, pool_size=THREADS)
Session = sessionmaker(engine, expire_on_commit=False, autoflush=False)
writing = threading.Lock()


@event.listens_for(engine, "connect")
def be_durable(driver, _):
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        driver.execute(f"PRAGMA {pragma}")


def prompt(player_id):
    now = time.time()
    with Session() as session:
        player = session.get(Player, player_id)
        row, contact, game = player.diary, player.contact, GAMES[player.diary.rulebook]
        today, brief = datetime.fromtimestamp(now, ZoneInfo(player.zone)).date(), contact.channel == "sms"
        before = game.codec.validate_json(row.state)
        _, dealt = diary.morning(game.rules, before, today, chance)
        page = dealt.diary.page
        notebook = Notebook(row.id, player.id, row.rulebook, False, False, None, None, dealt.diary)
        letter = prompts.prompt(notebook, dealt.events, brief)
        if contact.channel == "telegram":
            loaded = Loaded(player.id, player.zone, player.minute, player.joined_at, notebook=notebook)
            letter = replace(letter, buttons=buttons.for_moves(loaded, buttons.choices(letter.blocks)))
        elif not brief:
            letter = replace(letter, blocks=(*letter.blocks, Block("note", phrase("mail.footer"))))
        text = enqueue.as_text(letter.blocks) if brief else layout.text(letter)

        data = PAGE.dump_json(page, exclude_defaults=True).decode()
        leaf = Page(diary_id=row.id, number=page.number, date=today, data=data)
        (session.add if page.number > before.page.number else session.merge)(leaf)
        row.state = game.codec.dump_json(notebook.diary).decode()
        player.prompted_on, player.unanswered = today, player.unanswered + 1
        player.due_at = prompt_times.moment(today + prompt_times.DAY, player.minute, player.zone)
        message = Message(channel=contact.channel, address=contact.address, kind="prompt", letter=text, thread="")
        message.player_id, message.token = player.id, None if brief else secrets.token_hex(12)
        message.state, message.written_at, message.due_at = "sending", now, now
        message.priority = message.attempts = message.strikes = message.segments = 0
        session.add(message)
        with writing:
            session.commit()

        send = send_to_chat if contact.channel == "telegram" else send_mail
        message.provider_id = send_text(message) if brief else send(message, letter)
        message.state, message.due_at = "sent", None
        with writing:
            session.commit()


def send_text(message):
    # A client keeps its last response on itself, so threads cannot share one. Each keeps its connection open.
    if not hasattr(threads, "client"):
        threads.client = Client(settings.twilio_account_sid, settings.twilio_auth_token)
        threads.client.api.base_url = settings.twilio_url
    callback = f"{settings.public_url}/hooks/twilio/status?id={message.id}"
    create = threads.client.messages.create
    return create(to=message.address, from_=settings.sms_from, body=message.letter, status_callback=callback).sid


def send_to_chat(message, letter):
    if not hasattr(threads, "bot"):
        threads.loop = asyncio.new_event_loop()
        threads.bot = Bot(settings.telegram_token, f"{settings.telegram_url}/bot")
    every, ids = parts.of(letter), []
    for part in every:
        more = {"disable_notification": True} if ids else {}
        if part is every[-1]:
            more["reply_markup"] = {"inline_keyboard": keyboard.rows(letter.buttons)}
        if part.cards:
            more["caption_entities"] = part.styles
            call = threads.bot.send_photo(message.address, picture.hand(part.cards), part.text, api_kwargs=more)
        else:
            call = threads.bot.send_message(message.address, part.text, api_kwargs=more | {"entities": part.styles})
        ids.append(str(threads.loop.run_until_complete(call).message_id))
    return " ".join(ids)


def send_mail(message, letter):
    mail, (local, domain) = EmailMessage(), settings.mail_from.address.split("@")
    mail["From"], mail["To"] = f"{settings.mail_from.name} <{local}@{domain}>", message.address
    mail["Reply-To"], mail["Message-ID"] = f"{local}+{message.token}@{domain}", f"<{message.token}@{domain}>"
    mail["Subject"], mail["Date"] = letter.subject, formatdate()
    mail.set_content(message.letter)
    mail.add_alternative(layout.html(letter), subtype="html")
    with smtplib.SMTP(settings.smtp_url.host, settings.smtp_url.port, local_hostname=domain) as smtp:
        smtp.send_message(mail)


def main():
    assert settings.twilio_url, "the baseline is never pointed at the real Twilio"
    assert settings.telegram_url, "nor at the real Telegram"
    executors = {"default": ThreadPoolExecutor(THREADS)}
    scheduler = BackgroundScheduler(timezone=UTC, executors=executors, job_defaults={"misfire_grace_time": None})
    scheduler.start()
    for line in sys.stdin:
        scheduler.pause()
        for player_id in line.split():
            scheduler.add_job(prompt, "date", (int(player_id),))
        scheduler.resume()


if __name__ == "__main__":
    main()
