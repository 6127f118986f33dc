// Comforts for the web diary. Every page works without them.

const DRAFT = "draft ";

// Unsaved words outlast a reload, and Back in browsers that do not refill a page that may not be cached.
function keepDraft(box) {
  const key = DRAFT + box.dataset.draft;
  const forget = () => sessionStorage.removeItem(key);
  box.value = sessionStorage.getItem(key) ?? box.value;
  box.addEventListener("input", () => sessionStorage.setItem(key, box.value));
  // From here the service has the words, and gives back any that it does not use.
  box.form.addEventListener("submit", forget);
  box.form.querySelector("[data-discard]")?.addEventListener("click", forget);
}

// The server would refuse the whole form, story and all.
function checkSize(picker) {
  const most = 0.95 * picker.dataset.mostBytes;
  const bytes = [...picker.files].reduce((sum, file) => sum + file.size, 0);
  picker.setCustomValidity(bytes > most ? "That is too much to send at once. Choose fewer photos." : "");
}

async function whenMade(url) {
  for (;;) {
    const response = await fetch(url);
    if (response.status !== 202) return response;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

async function download(link) {
  if (link.ariaBusy === "true") return;
  link.ariaBusy = "true";
  const format = link.dataset.book;
  link.line ??= link.parentElement.nextElementSibling.appendChild(document.createElement("p"));
  link.line.textContent = `Making the ${format}…`;
  try {
    const response = await whenMade(link.href);
    if (!response.ok) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      link.line.textContent = `No ${format}. ${page.querySelector("main p")?.textContent ?? "Please try again."}`;
      return;
    }
    const file = document.createElement("a");
    file.download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
    file.href = URL.createObjectURL(await response.blob());
    file.click();
    link.line.textContent = `The ${format} is in your downloads.`;
  } catch (error) {
    console.error(error);
    link.line.textContent = `No ${format}. The service did not answer, so please try again.`;
  } finally {
    link.ariaBusy = "false";
  }
}

for (const link of document.querySelectorAll("[data-book]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    if (event.detail < 2) download(link);
  });
}
for (const picker of document.querySelectorAll("[data-most-bytes]")) {
  picker.addEventListener("change", () => checkSize(picker));
}
document.querySelectorAll("[data-draft]").forEach(keepDraft);
if ("forget" in document.body.dataset) {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(DRAFT)) sessionStorage.removeItem(key);
}
