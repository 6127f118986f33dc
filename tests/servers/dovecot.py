"""A real Dovecot (2.3) with one mailbox, in a temporary folder."""

import grp
import imaplib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from tests.servers.support import HOST, free_port, wait_until

PROGRAM = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/usr/local/sbin")
USER, PASSWORD = "diary@example.org", "open sesame/é"

CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = {host}
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
auth_failure_delay = 0
mail_location = maildir:{folder}/mail
mail_fsync = never
{ssl}
namespace inbox {{
  inbox = yes
  mailbox Courrier {{
    special_use = \\Junk
  }}
}}
passdb {{
  driver = passwd-file
  args = {folder}/users
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot:
    """With a `Certificate`, `url` offers STARTTLS and `tls_url` is TLS from the first byte."""

    def __init__(self, certificate=None):
        self.certificate = certificate

    def __enter__(self):
        with ExitStack() as stack:
            # Not pytest's folder, which is private to its owner and too long for a socket's name.
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dovecot-")))
            self._configure()
            self._start()
            stack.callback(self._stop)
            self._stack = stack.pop_all()
        login = f"{quote(USER, safe='')}:{quote(PASSWORD, safe='')}@{HOST}"
        self.url, self.tls_url = f"imap://{login}:{self.port}", f"imaps://{login}:{self.tls_port}"
        self.env = {"DARKDIARIES_IMAP_URL": self.url}
        return self

    def __exit__(self, *_):
        self._stack.close()

    @contextmanager
    def client(self):
        """The mailbox as its owner's mail program has it."""
        with imaplib.IMAP4(HOST, self.port, timeout=30) as imap:
            imap.authenticate("PLAIN", lambda _: f"\0{USER}\0{PASSWORD}".encode())
            yield imap

    def deliver(self, *mails, seen=False, at=None, folder="INBOX"):
        with self.client() as imap:
            for raw in mails:
                status, why = imap.append(folder, r"(\Seen)" if seen else None, at or time.time(), raw)
                assert status == "OK", why

    def flags(self):
        with self.client() as imap:
            imap.select(readonly=True)
            return [set(imaplib.ParseFlags(line)) for line in imap.fetch("1:*", "(FLAGS)")[1]]

    @contextmanager
    def down(self):
        """Drop every connection, and take none until the block ends."""
        self._stop()
        try:
            yield
        finally:
            self._start()

    def renumber(self, forget_arrival=False):
        """Rebuild the mailbox under a new UIDVALIDITY, as a restore or a move to another server does."""
        with self.down():
            mail = self.folder / "mail"
            for path in [*mail.glob("dovecot-uidlist"), *mail.glob("dovecot*index*")]:
                path.unlink()
            for path in mail.glob("[cn][ue][rw]/*") if forget_arrival else ():
                path.touch()

    def _configure(self):
        # Dovecot will not keep mail as root.
        self._owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self.port, self.tls_port = free_port(), free_port() if self.certificate else 0
        ssl = "ssl = no"
        if self.certificate:
            self.certificate.leaf.private_key_and_cert_chain_pem.write_to_path(self.folder / "tls.pem")
            ssl = f"ssl_cert = <{self.folder}/tls.pem\nssl_key = <{self.folder}/tls.pem"
        config = CONFIG.format(
            folder=self.folder,
            host=HOST,
            port=self.port,
            tls_port=self.tls_port,
            user=self._owner.pw_name,
            group=grp.getgrgid(self._owner.pw_gid).gr_name,
            ssl=ssl,
        )
        (self.folder / "dovecot.conf").write_text(config)
        (self.folder / "users").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n", encoding="utf-8")
        for path in (self.folder, *self.folder.iterdir()):
            os.chown(path, self._owner.pw_uid, -1)

    def _start(self):
        owner = {"user": self._owner.pw_uid, "group": self._owner.pw_gid, "extra_groups": []}
        self._process = subprocess.Popen(
            [PROGRAM, "-F", "-c", self.folder / "dovecot.conf"],
            cwd=self.folder,
            start_new_session=True,
            **(owner if os.geteuid() == 0 else {}),
        )
        wait_until(self._is_up)

    def _is_up(self):
        assert self._process.poll() is None, "Dovecot did not start"
        return self._listening()

    def _stop(self):
        # Its own process group: asked politely, Dovecot takes a second and leaves sessions running.
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        (self.folder / "run" / "master.pid").unlink(missing_ok=True)
        wait_until(lambda: not self._listening())

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0
