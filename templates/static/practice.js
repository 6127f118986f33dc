// The practice room: a phone and a mailbox that talk to the real service. Messages are only ever inserted as text.

import { advise } from "./guide.js";

const SERVICE_ADDRESS = "diary@practice.test";
const CODE = /\bJOIN (?!INSOMNIA)[A-Z0-9-]{5,}/;
const SUITS = { S: "spades", D: "diamonds", H: "hearts", C: "clubs" };

const $ = (selector, within = document) => within.querySelector(selector);

const phone = {
  section: $("#phone"),
  name: () => $("#number").selectedOptions[0].dataset.name,
  address: () => $("#number").value,
  show: showTexts,
  deliver: deliverText,
};
const mailbox = {
  section: $("#mailbox"),
  name: () => "Ines",
  address: () => $("#mail-address").textContent,
  show: showMails,
  deliver: deliverMail,
};
const devices = [phone, mailbox];

// Oldest first. Direction is the service's: "in" is from a player.
const messages = [];
let now = new Date();
let openMail = null;
let queue = Promise.resolve();

const messagesOf = (device) => messages.filter((message) => message.address === device.address());
const received = (message) => message.direction === "out";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Talking to the service

async function call(path, options) {
  const response = await fetch(`/practice/${path}`, options).catch(() => {
    throw new Error("The service is not answering. Start it again with “darkdiaries serve”, then try once more.");
  });
  if (!response.ok) throw new Error(`The service refused that (${response.status}). Its terminal may say why.`);
  return response.json();
}

const post = (path, body, type = "application/json") =>
  call(path, { method: "POST", headers: { "Content-Type": type }, body });

async function exportOf(device) {
  if (!messagesOf(device).length) return null;
  const response = await fetch(`/practice/export?${new URLSearchParams({ address: device.address() })}`);
  return response.ok ? response.json() : null;
}

async function deliverText(text, address) {
  const answer = await post("sms", JSON.stringify({ from: address, text }));
  return [{ address, text }, answer];
}

async function deliverMail(text, address) {
  const parent = openMail && received(openMail) ? openMail : messagesOf(mailbox).findLast(received);
  const subject = parent ? `Re: ${parent.subject.replace(/^Re: /, "")}` : "My diary";
  const raw = [
    `From: ${address}`,
    `To: ${parent?.reply_to || SERVICE_ADDRESS}`,
    `Subject: ${subject}`,
    `Date: ${mailDate(now)}`,
    `Message-ID: <${crypto.randomUUID()}@example.com>`,
    ...(parent ? [`In-Reply-To: ${parent.message_id}`] : []),
    "MIME-Version: 1.0",
    "Content-Type: text/plain; charset=utf-8",
    "Content-Transfer-Encoding: 8bit",
    "",
    ...text.split("\n"),
  ];
  return [{ address, subject, text }, await post("mail", raw.join("\r\n"), "message/rfc822")];
}

// In this computer's zone, as a mail program would write it: the service guesses the player's zone from it.
function mailDate(date) {
  const [weekday, month, day, year, time, zone] = date.toString().split(" ");
  return `${weekday}, ${day} ${month} ${year} ${time} ${zone.replace("GMT", "")}`;
}

// Does one thing at a time, in the order asked, and then redraws the room.
function act(work) {
  const done = (queue = queue.then(async () => {
    try {
      await work();
      $("#trouble").textContent = "";
      await draw();
    } catch (error) {
      $("#trouble").textContent = error.message;
    }
    if (queue === done) $("main").ariaBusy = "false";
  }));
  $("main").ariaBusy = "true";
}

function receive(answer) {
  now = new Date(answer.now);
  const arrived = answer.messages.map((message) => ({ ...message, address: message.to, direction: "out", unread: true }));
  messages.push(...arrived);
  const mail = arrived.findLast((message) => message.address === mailbox.address());
  if (mail) {
    openMail = mail;
    $("#arrivals").textContent = `New mail: ${mail.subject}`;
  }
  for (const device of devices) {
    const unseen = !device.section.offsetParent && arrived.some((message) => message.address === device.address());
    if (unseen) $(`nav [value=${device.section.id}] .news`).hidden = false;
  }
}

function send(device, text, onFailure) {
  const address = device.address();
  act(async () => {
    const [sent, answer] = await device.deliver(text, address).catch((error) => {
      onFailure?.();
      throw error;
    });
    messages.push({ ...sent, direction: "in" });
    receive(answer);
  });
}

// Drawing

async function draw() {
  for (const device of devices) device.show();
  const accounts = await Promise.all(devices.map(exportOf));
  devices.forEach((device, index) => showAdvice(device, accounts[index]));
  const timeZone = accounts.find((account) => account?.diaries.length)?.player.timezone;
  $("#today").dateTime = now.toISOString();
  $("#today").textContent = now.toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long", timeZone });
  $("#texts").scrollTop = $("#texts").scrollHeight;
}

// Appends only what is new, so that a screen reader does not read the whole conversation again.
function showTexts() {
  const log = $("#texts");
  for (const message of messagesOf(phone).slice(log.children.length)) {
    const bubble = element(
      "div",
      { className: received(message) ? "text" : "text sent" },
      element("span", { className: "spoken" }, received(message) ? "Dark Diaries:" : "You:"),
      element("p", { dir: "auto" }, ...linked(message.text)),
    );
    if (received(message)) {
      bubble.append(element("small", { className: "note" }, `${message.segments} segment${message.segments > 1 ? "s" : ""}`));
    }
    log.append(bubble);
  }
}

function linked(text) {
  return text
    .split(/(https?:\/\/\S*[^\s.,:;!?)])/)
    .map((part, index) => (index % 2 ? element("a", { href: part, target: "_blank", rel: "noreferrer" }, part) : part));
}

function showMails() {
  const list = $("#mails");
  for (const mail of messagesOf(mailbox).slice(list.children.length)) {
    const button = element(
      "button",
      { className: received(mail) ? "" : "sent" },
      element("small", { className: "note" }, received(mail) ? "Dark Diaries" : "You"),
      element("span", {}, received(mail) ? mail.subject : mail.text),
    );
    button.classList.toggle("unread", Boolean(mail.unread));
    button.addEventListener("click", () => read(mail));
    mail.button = button;
    list.prepend(element("li", {}, button));
    list.scrollTo(0, 0);
  }
  if (openMail && openMail.button.ariaCurrent !== "true") read(openMail);
}

function read(mail) {
  openMail = mail;
  for (const other of messagesOf(mailbox)) other.button.ariaCurrent = String(other === mail);
  mail.button.classList.remove("unread");
  $("#no-mail").hidden = true;
  // A new frame each time: loading another document into the old one would add to the browser's history.
  const frame = Object.assign($("#letter").cloneNode(), { hidden: !mail.html, title: mail.subject, srcdoc: mail.html ?? "" });
  frame.addEventListener("load", () => {
    for (const link of frame.contentDocument.links) link.target = "_blank";
  });
  $("#letter").replaceWith(frame);
  Object.assign($("#plain-mail"), { hidden: Boolean(mail.html), textContent: mail.text });
  const files = (mail.files ?? []).map(({ name, url }) => element("a", { href: url, download: name }, name));
  $("#files").hidden = !files.length;
  $("#files").replaceChildren("Attached:", ...files);
}

function showAdvice(device, account) {
  const { hint, hand = [], suggestions } = advise({
    account,
    name: device.name(),
    last: messagesOf(device).findLast(received)?.text,
    invitation: invitationFor(device),
  });
  const moves = $(".moves", device.section);
  const hadFocus = moves.contains(document.activeElement);
  if ($(".hint", device.section).textContent !== hint) $(".hint", device.section).textContent = hint;
  $(".hand", moves).replaceChildren(...hand.map((card) => cardButton(device, card)));
  $(".suggestions", moves).replaceChildren(...suggestions.map((text) => suggestionButton(device, text)));
  if (hadFocus) $(".suggestions button", moves).focus();
}

// The room's newest code, if it was given to another player and nobody has sent it yet.
function invitationFor(device) {
  const last = messages.findLast((message) => CODE.test(message.text));
  return last && received(last) && last.address !== device.address() ? last.text.match(CODE)[0] : null;
}

function suggestionButton(device, text) {
  const button = element("button", { title: text }, text);
  button.addEventListener("click", () => $("main").ariaBusy === "true" || send(device, text));
  return button;
}

function cardButton(device, card) {
  const button = element("button", { className: "card", value: card });
  if (card === "JK") {
    button.dataset.rank = card;
    return Object.assign(button, { ariaLabel: "Joker", disabled: true });
  }
  const [rank, suit] = [card.slice(0, -1), card.at(-1)];
  Object.assign(button.dataset, { rank, suit });
  button.addEventListener("click", () => pick(device, button));
  return Object.assign(button, { ariaLabel: `${rank} of ${SUITS[suit]}`, ariaPressed: "false" });
}

// The first card picked is the good one. The second puts both at the start of the draft, in place of an earlier pair.
function pick(device, button) {
  const good = $(".hand [aria-pressed=true]", device.section);
  (good ?? button).ariaPressed = String(!good);
  if (!good || good === button) return;
  const draft = $("textarea", device.section);
  draft.value = `${good.value} ${button.value} ${draft.value.replace(/^(?:(?:10|[2-9AJQK])[SDHC] ){2}/, "")}`;
  draft.focus();
}

// Wiring

for (const device of devices) {
  const form = $("form", device.section);
  const draft = $("textarea", form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = draft.value;
    draft.value = "";
    send(device, text, () => (draft.value = [text, draft.value].filter(Boolean).join("\n")));
  });
  draft.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

for (const tab of document.querySelectorAll("nav button")) {
  tab.addEventListener("click", () => {
    document.body.dataset.showing = tab.value;
    for (const other of tab.parentElement.children) other.ariaPressed = String(other === tab);
    $(".news", tab).hidden = true;
    $("#texts").scrollTop = $("#texts").scrollHeight;
  });
}

$("#number").addEventListener("change", () => act(() => $("#texts").replaceChildren()));
$("#next-day").addEventListener("click", () => act(async () => receive(await post("clock", '{"days": 1}'))));

act(async () => {
  const history = await call("history");
  now = new Date(history.now);
  messages.push(...history.messages);
  openMail = messagesOf(mailbox).findLast(received);
});
