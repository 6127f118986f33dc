// The practice room: a phone and a mailbox that talk to the real service. Messages are only ever inserted as text.

import { element, showGuide } from "./desk.js";

const SERVICE_ADDRESS = "diary@practice.test";

const $ = (selector, within = document) => within.querySelector(selector);

const phone = {
  section: $("#phone"),
  address: () => $("#number").value,
  show: showTexts,
  deliver: deliverText,
};
const mailbox = {
  section: $("#mailbox"),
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

function guideFor(device) {
  const query = new URLSearchParams({ address: device.address() });
  if (device === mailbox && answered()) query.set("answering", answered().id);
  return call(`guide?${query}`);
}

// The mail that is open or, if that is the player's own, the last that came before it.
function answered() {
  const mails = messagesOf(mailbox);
  return mails.slice(0, mails.indexOf(openMail) + 1).findLast(received);
}

async function deliverText(text, address) {
  const answer = await post("sms", JSON.stringify({ from: address, text }));
  return [{ address, text }, answer];
}

async function deliverMail(text, address) {
  const parent = answered();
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

async function receive(answer) {
  now = new Date(answer.now);
  const arrived = answer.messages.map((message) => ({ ...message, address: message.to, direction: "out", unread: true }));
  messages.push(...arrived);
  const mail = arrived.findLast((message) => message.address === mailbox.address());
  if (mail) {
    await openNewest();
    $("#arrivals").textContent = `New mail: ${mail.subject}`;
  }
  for (const device of devices) {
    const unseen = !device.section.offsetParent && arrived.some((message) => message.address === device.address());
    if (unseen) $(`nav [value=${device.section.id}] .news`).hidden = false;
  }
}

// The newest mail may be an old diary's book, and then the one that wants an answer is opened instead.
async function openNewest() {
  openMail = messagesOf(mailbox).findLast(received);
  const { go_back_to: id } = await guideFor(mailbox);
  openMail = mailNumbered(id) ?? openMail;
}

const mailNumbered = (id) => messagesOf(mailbox).findLast((mail) => received(mail) && mail.id === id);
const isBusy = () => $("main").ariaBusy === "true";

// The second click of a double click may land on a new button, after the first has been answered.
const once = (action) => (event) => event.detail > 1 || isBusy() || action();

function send(device, text, onFailure) {
  const address = device.address();
  act(async () => {
    const [sent, answer] = await device.deliver(text, address).catch((error) => {
      onFailure?.();
      throw error;
    });
    messages.push({ ...sent, direction: "in", silence: answer.silence });
    await receive(answer);
  });
}

// Drawing

async function draw() {
  for (const device of devices) device.show();
  const guides = await Promise.all(devices.map(guideFor));
  devices.forEach((device, index) => advise(device, guides[index]));
  const timeZone = guides.find((guide) => guide.zone)?.zone;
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
    if (message.silence) bubble.append(element("small", { className: "note" }, message.silence));
    log.append(bubble);
  }
  log.hidden = !log.children.length;
  $("#no-texts").hidden = !log.hidden;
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
    button.addEventListener("click", () => act(() => (openMail = mail)));
    mail.button = button;
    list.prepend(element("li", {}, button));
    list.scrollTo(0, 0);
  }
  if (openMail && openMail.button.ariaCurrent !== "true") read(openMail);
  const silence = messagesOf(mailbox).at(-1)?.silence;
  $("#silence").textContent = silence ?? "";
  $("#answering").textContent = answered() ? `Replying to “${answered().subject}”` : `A new mail to ${SERVICE_ADDRESS}`;
}

function read(mail) {
  for (const other of messagesOf(mailbox)) other.button.ariaCurrent = String(other === mail);
  mail.button.classList.remove("unread");
  $("#no-mail").hidden = true;
  // A new frame each time: loading another document into the old one would add to the browser's history.
  const frame = Object.assign($("#letter").cloneNode(), { hidden: !mail.html, title: mail.subject, srcdoc: mail.html ?? "" });
  frame.addEventListener("load", () => {
    for (const link of frame.contentDocument.links) {
      link.target = "_blank";
      if (link.protocol === "mailto:") link.addEventListener("click", startReply);
    }
  });
  $("#letter").replaceWith(frame);
  Object.assign($("#plain-mail"), { hidden: Boolean(mail.html), textContent: mail.text });
  const files = (mail.files ?? []).map(({ name, url }) => element("a", { href: url, download: name }, name));
  $("#files").hidden = !files.length;
  $("#files").replaceChildren("Attached:", ...files);
}

// A link in a mail that would open a mail program starts the reply here instead.
function startReply(event) {
  event.preventDefault();
  const query = new URLSearchParams(event.currentTarget.search.replaceAll("+", "%2B"));
  const opening = (query.get("body") ?? query.get("subject") ?? "").trim();
  const draft = draftOf(mailbox);
  const rest = draft.value.startsWith(draft.opening) ? draft.value.slice(draft.opening.length) : draft.value;
  draft.opening = `${opening} `;
  write(mailbox, draft.opening + rest);
  draft.focus();
}

function advise(device, guide) {
  const back = mailNumbered(guide.go_back_to);
  showGuide(device.section, guide, {
    sender: (text) => once(() => send(device, text)),
    write: (text) => write(device, text),
    goBack: back && (() => act(() => (openMail = back))),
  });
}

// Drafts: one for each address, kept through a reload.

const draftOf = (device) => $("textarea", device.section);

function write(device, text) {
  sessionStorage.setItem(`room ${device.address()}`, text);
  if (draftOf(device).value !== text) draftOf(device).value = text;
}

function restoreDraft(device) {
  draftOf(device).value = sessionStorage.getItem(`room ${device.address()}`) ?? "";
}

// Wiring

$("#number").selectedIndex = sessionStorage.getItem("room number") ?? 0;

for (const device of devices) {
  const form = $("form", device.section);
  const draft = Object.assign(draftOf(device), { opening: "" });
  restoreDraft(device);
  draft.addEventListener("input", () => write(device, draft.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = draft.value;
    if (!text.trim()) return;
    const key = `room ${device.address()}`;
    write(device, "");
    send(device, text, () => {
      sessionStorage.setItem(key, [text, sessionStorage.getItem(key)].filter(Boolean).join("\n"));
      restoreDraft(device);
    });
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

$("#number").addEventListener("change", () => {
  sessionStorage.setItem("room number", $("#number").selectedIndex);
  restoreDraft(phone);
  act(() => $("#texts").replaceChildren());
});
$("#next-day").addEventListener("click", once(() => act(async () => receive(await post("clock", '{"days": 1}')))));

act(async () => {
  const history = await call("history");
  now = new Date(history.now);
  messages.push(...history.messages);
  await openNewest();
});
