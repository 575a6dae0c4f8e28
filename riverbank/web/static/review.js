// Verdicts without leaving the page, and the cards of a queue from the keyboard.
//
// A key acts at once, on the card that is selected on screen. The verdicts are then saved one after another, each only
// if its fact still has the status that the page showed.

const DOUBLE_CLICK_MS = 700;
const reviewer = document.getElementById("reviewer");
const queue = document.getElementById("queue");
// This tab's own verdicts, the latest last. `u` undoes no others.
const given = JSON.parse(sessionStorage.getItem("given") ?? "[]");
const pending = [];
const served = new WeakMap();
let current = null;
let saving = Promise.resolve();
let unsaved = 0;

const cards = () => [...(queue?.querySelectorAll(".item") ?? [])];
const isOpen = (card) => !card.classList.contains("done");
const cardOf = (key) => cards().find((card) => card.dataset.key === key);
const keepGiven = () => sessionStorage.setItem("given", JSON.stringify(given));

function later(work) {
  unsaved += 1;
  document.body.dataset.saving = "";
  saving = saving
    .then(work)
    .catch(() => say(null, "The server can't be reached. Reload to see what was saved.", true))
    .finally(() => --unsaved || delete document.body.dataset.saving);
}

function select(card, takesFocus = true) {
  if (!card) return;
  current?.classList.remove("current");
  (current = card).classList.add("current");
  history.replaceState({ key: card.dataset.key, index: cards().filter(isOpen).indexOf(card) }, "");
  if (takesFocus) {
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }
}

// A message stands in its own card, or else at the top, so that it covers nothing.
function say(card, text, isProblem = false, ...controls) {
  const place = card?.querySelector(".said") ?? document.getElementById("said");
  place.replaceChildren(text, ...controls.filter(Boolean).flatMap((one) => [" ", one]));
  place.classList.toggle("notice", isProblem);
  if (isProblem && !card) place.scrollIntoView({ block: "nearest" });
}

function control(label, act) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  button.addEventListener("click", act);
  return button;
}

function isSigned() {
  if (!reviewer || reviewer.value.trim()) return true;
  say(null, "Give your name first, so that the verdict says whose it is.", true);
  return false;
}

async function send(fields) {
  const response = await fetch("/verdict", {
    method: "POST",
    headers: { Accept: "application/json" },
    body: new URLSearchParams(fields),
  });
  if (response.status === 401) {
    unsaved = 0;
    sessionStorage.setItem("said", "Your session had ended, so your last verdict was not saved. Give it again.");
    location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
    return new Promise(() => {});
  }
  return response.json();
}

// Brings the counts and the cards up to date, and leaves what the reviewer is typing alone.
async function refresh(ruled, rivals = []) {
  const response = await fetch(location.href, { headers: { Accept: "text/html" } });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.getElementById("queue")) return;
  for (const part of document.querySelectorAll("[data-live]")) {
    const twin = fresh.getElementById(part.id);
    if (twin && twin.innerHTML !== (served.get(part) ?? part.innerHTML)) {
      const hadFocus = part.contains(document.activeElement);
      served.set(part, (part.innerHTML = twin.innerHTML));
      if (hadFocus) part.closest(".item")?.focus({ preventScroll: true });
    }
  }
  const listed = new Map([...fresh.querySelectorAll("#queue .item")].map((card) => [card.dataset.key, card]));
  const hasMore = fresh.querySelector(".pager [rel=next]");
  for (const card of cards()) {
    const isListed = listed.delete(card.dataset.key);
    const mayHaveMoved = hasMore && !isListed && isOpen(card) && !rivals.includes(card);
    if (card.dataset.busy || card.querySelector(".said.notice") || mayHaveMoved) continue;
    if (isListed && !isOpen(card) && card !== ruled) say(card, "");
    if (!isListed && !card.querySelector(".said").textContent) say(card, "This no longer awaits a verdict.");
    card.classList.toggle("done", !isListed);
  }
  // What is left of a conflict with several sides stays beside it.
  const sides = ruled?.dataset.key.split("-").slice(1) ?? [];
  for (const [key, card] of listed) sides.some((id) => key.includes(id)) ? ruled.after(card) : queue.append(card);
  if (listed.size && !current) select(cards()[0]);
}

function fold(card, text) {
  card.classList.add("done");
  card.dataset.busy = "yes";
  say(card, text);
}

// The reviewer's own earlier verdict may have ended a dispute that the page still showed. No one else's counts as seen.
function asSeenNow(action, follows) {
  const [verb, fact, seen, ...rest] = action.split(" ");
  const now = follows.map((ruled) => ruled.statuses?.[fact]).findLast(Boolean);
  return [verb, fact, now && !["verified", "deprecated"].includes(now) ? now : seen, ...rest].join(" ").trim();
}

function rule(form, action, isInsisted = false) {
  if (!action || form.dataset.busy || !isSigned()) return;
  const card = form.closest("#queue .item");
  const fields = { ...Object.fromEntries(new FormData(form)), by: reviewer?.value ?? "" };
  if (isInsisted) fields.since = "";
  const rivals = (card?.dataset.rivals ?? "").split(" ").map(cardOf).filter((one) => one && isOpen(one));
  const losers = action.startsWith("accept ") ? rivals : [];
  const own = { rivals };
  const follows = pending.filter((earlier) => earlier.rivals.includes(card));
  pending.push(own);
  form.dataset.busy = "yes";
  if (card) {
    fold(card, "Saving…");
    losers.forEach((one) => fold(one, "Saving…"));
    select(cards().slice(cards().indexOf(card)).find(isOpen) ?? card);
  }
  later(async () => {
    let reply = { error: "The server can't be reached. Reload to see whether that was saved." };
    try {
      reply = await send({ ...fields, action: asSeenNow(action, follows) });
    } catch {}
    own.statuses = reply.statuses;
    pending.splice(pending.indexOf(own), 1);
    // A verdict that failed is listed too, or `u` would undo the one before it.
    given.push({ action: reply.undo, key: card?.dataset.key, by: fields.by });
    keepGiven();
    if (!reply.error) sessionStorage.removeItem(`note ${card?.dataset.key}`);
    if (!card && !reply.error) return leave(action, reply);
    [form, ...losers].forEach((one) => delete one.dataset.busy);
    const hasLost = (one) => reply.facts?.some((fact) => fact.id === one.dataset.key);
    losers.forEach((one) => say(one, hasLost(one) ? "Rejected, as its rival was accepted." : ""));
    if (reply.error) ask(form, reply);
    else say(card, reply.message, false, control("Undo", () => undo(reply.undo)));
    if (card) await refresh(card, rivals);
  });
}

function ask(form, { error, again, fact }) {
  const link = fact && Object.assign(document.createElement("a"), { href: `/fact/${fact}`, textContent: "See it now" });
  const verb = again?.split(" ")[0];
  form.classList.remove("done");
  say(
    form,
    error,
    true,
    again && control(`${verb[0].toUpperCase()}${verb.slice(1)} all the same`, () => rule(form, again, true)),
    fact && control("Leave it", () => (say(form, ""), queue ? later(() => refresh()) : location.reload())),
    link,
  );
}

// Off a queue, a verdict changes the whole page.
function leave(action, reply) {
  sessionStorage.setItem("said", reply.message);
  unsaved = 0;
  if (/^(correct|add)\b/.test(action)) location.assign(`/fact/${reply.facts[0].id}`);
  else location.reload();
}

function undo(meant) {
  if (!isSigned()) return;
  later(async () => {
    const at = meant ? given.findIndex((one) => one.action === meant) : given.length - 1;
    const by = reviewer?.value ?? "";
    if (given[at]?.by !== by) return say(null, "You have given no verdict in this tab to undo.", true);
    const [{ action, key }] = given.splice(at, 1);
    keepGiven();
    if (!action) return say(null, "Your last verdict was not saved, so nothing was undone.", true);
    const reply = await send({ action, by });
    if (!reply.error) await refresh();
    const card = cardOf(key);
    say(card, reply.error ?? reply.message, Boolean(reply.error));
    if (card && !reply.error) select(card, !document.activeElement.matches("input, textarea"));
  });
}

function move(step) {
  const all = cards();
  const ahead = step > 0 ? all.slice(all.indexOf(current) + 1) : all.slice(0, all.indexOf(current)).reverse();
  const next = ahead.find(isOpen);
  if (next) select(next);
  else if (!unsaved) document.querySelector(`.pager [rel=${step > 0 ? "next" : "prev"}]`)?.click();
}

function press(verb) {
  const buttons = current && isOpen(current) ? current.querySelectorAll(`button[value^="${verb} "]`) : [];
  if (buttons.length === 1) rule(current, buttons[0].value);
}

function open() {
  const address = current?.querySelector("a.claim").href;
  if (address) later(() => ((unsaved = 0), location.assign(address)));
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  a: () => press("accept"),
  r: () => press("reject"),
  d: () => press("dismiss"),
  c: () => press("confirm"),
  u: () => undo(),
  n: () => current?.querySelector("[name=note]")?.focus(),
  o: open,
};

document.addEventListener("keydown", (event) => {
  if (!queue) return;
  if (event.target.matches(".item input, #reviewer") && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault();
    select(current);
  } else if (!isTyping(event) && keys[event.key] && !(event.repeat && !"jk".includes(event.key))) {
    event.preventDefault();
    keys[event.key]();
  }
});

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("action") === "/logout") sessionStorage.clear();
  if (event.target.getAttribute("action") !== "/verdict") return;
  event.preventDefault();
  rule(event.target, event.submitter?.value);
});

// The first click of a double click folds a card or reloads the page, and the second would land on something else.
document.addEventListener("click", (event) => {
  if (!event.detail) return;
  const [at, x, y] = JSON.parse(sessionStorage.getItem("clicked") ?? "[0, 0, 0]");
  if (Date.now() - at < DOUBLE_CLICK_MS && Math.hypot(event.clientX - x, event.clientY - y) < 8) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target.closest('form[action="/verdict"] button')) {
    sessionStorage.setItem("clicked", JSON.stringify([Date.now(), event.clientX, event.clientY]));
  }
}, true);

queue?.addEventListener("input", ({ target }) => {
  sessionStorage.setItem(`note ${target.closest(".item").dataset.key}`, target.value);
});
queue?.addEventListener("focusin", (event) => select(event.target.closest(".item"), false));
reviewer?.addEventListener("input", () => {
  say(null, "");
  document.cookie = `riverbank_reviewer=${encodeURIComponent(reviewer.value)}; max-age=31536000; path=/; samesite=lax`;
});
addEventListener("beforeunload", (event) => unsaved > 0 && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

if (sessionStorage.getItem("said")) say(null, sessionStorage.getItem("said"));
sessionStorage.removeItem("said");
if (queue) {
  for (const note of queue.querySelectorAll("[name=note]")) {
    note.value = sessionStorage.getItem(`note ${note.closest(".item").dataset.key}`) ?? "";
  }
  const { key, index = 0 } = history.state ?? {};
  history.scrollRestoration = "manual";
  select(cardOf(key) ?? cards()[Math.max(0, Math.min(index, cards().length - 1))], Boolean(key));
}
