// Verdicts without leaving the page, and the cards of a queue from the keyboard.
//
// A key acts at once: it folds or reopens its cards and moves the selection, and nothing that the server says later
// moves that again. The requests are then sent one after another, and the page is brought up to date when none is left.

const DOUBLE_CLICK_MS = 700;
const reviewer = document.getElementById("reviewer");
const queue = document.getElementById("queue");
// This tab's own verdicts, the latest last, from the moment that each is given. `u` undoes no others.
const given = JSON.parse(sessionStorage.getItem("given") ?? "[]");
const undoing = new Set();
// The requests that await a reply, in order. A card shows the outcome of the latest request that was about it.
const pending = [];
const latest = new WeakMap();
const served = new WeakMap();
let current = null;
// The key of an undone card that is not on the page yet. Nothing is selected until it comes.
let awaited = null;
let isLeaving = false;
let sent = 0;
let saving = Promise.resolve();

const cards = () => [...(queue?.querySelectorAll(".item") ?? [])];
const isOpen = (card) => !card.classList.contains("done");
const cardOf = (key) => cards().find((card) => card.dataset.key === key);
const keepGiven = () => sessionStorage.setItem("given", JSON.stringify(given));
const element = (name, properties) => Object.assign(document.createElement(name), properties);
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

function select(card, takesFocus = true) {
  if (!card) return;
  awaited = null;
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
  if (!isProblem && card) document.querySelectorAll(`.failure[data-of="${card.dataset.key}"]`).forEach((line) => line.remove());
}

// The reviewer may have moved far past a card by the time that its request fails, so each also gets a line in view.
function fail(card, request, text, ...controls) {
  say(card, text, true, ...controls);
  if (!card?.matches("#queue .item")) return;
  const line = element("p", { className: "failure" });
  line.append(`${request.label}: ${text} `, control("Show", () => select(card)));
  line.dataset.of = card.dataset.key;
  document.getElementById("unsaved").append(line);
}

function control(label, act) {
  return element("button", { type: "button", textContent: label, onclick: act });
}

const link = (target) => target && element("a", { href: target.href, textContent: target.text });

function isSigned() {
  if (!reviewer || reviewer.value.trim()) return true;
  say(null, "Give your name first, so that the verdict says whose it is.", true);
  return false;
}

function go(address) {
  isLeaving = true;
  address ? location.assign(address) : location.reload();
}

// `mayRetry` is set if the server gave no answer of its own, or was out of order. Sending twice does no harm.
async function send(fields) {
  try {
    const body = new URLSearchParams(fields);
    const response = await fetch("/verdict", { method: "POST", headers: { Accept: "application/json" }, body });
    if (response.status !== 401) return { ...(await response.json()), mayRetry: response.status >= 500 };
  } catch {
    return { error: "The server can't be reached, so this may not have been saved.", mayRetry: true };
  }
  const lost = pending.map(({ label }) => `${label} was not saved.`);
  sessionStorage.setItem("said", ["Your session had ended.", ...lost].join("\n"));
  go(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
  return new Promise(() => {});
}

// `work` is told which of the `touched` cards no later request has been about.
function enqueue(request, touched, work) {
  const number = ++sent;
  touched.forEach((card) => latest.set(card, request));
  pending.push(request);
  document.body.dataset.saving = "";
  saving = saving.then(async () => {
    await work((card) => latest.get(card) === request).catch(reportError);
    pending.shift();
    if (number === sent && !isLeaving) refresh();
  });
}

// A page that was asked for before a later verdict would reopen that verdict's card, so it is dropped.
async function refresh() {
  const number = sent;
  const asked = queue && fetch(location.href, { headers: { Accept: "text/html" } }).then((response) => response.text());
  const html = await asked?.catch(() => null);
  if (number !== sent || pending.length) return;
  const fresh = html && new DOMParser().parseFromString(html, "text/html");
  if (fresh?.getElementById("queue")) update(fresh);
  if (!current) select(cardOf(awaited) ?? (awaited ? null : cards().find(isOpen)));
  delete document.body.dataset.saving;
}

// Brings the counts and the cards up to date, and leaves what the reviewer is typing alone.
function update(fresh) {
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
  const folded = cards().filter((card) => !isOpen(card));
  for (const card of cards()) {
    const isListed = listed.delete(card.dataset.key);
    if (card.querySelector(".said.notice")) continue;
    const wasRival = folded.some((one) => one.dataset.rivals?.includes(card.dataset.key));
    if (isListed && (card.dataset.isSpent || (!isOpen(card) && !card.querySelector(".said button")))) say(card, "");
    if (isListed) reopen(card);
    else if (isOpen(card) && (!hasMore || wasRival)) {
      card.dataset.isSpent = "yes";
      say(card, "This no longer awaits a verdict.");
      // The next key is meant for the selected card, however soon the page came.
      card.classList.toggle("done", card !== current);
    }
  }
  // What is left of a conflict with several sides stays beside it.
  for (const [key, card] of listed) {
    const ruled = folded.find((one) => one.dataset.key.split("-").slice(1).some((id) => key.includes(id)));
    ruled ? ruled.after(card) : queue.append(card);
  }
}

function fold(card, text) {
  card.classList.add("done");
  say(card, text);
}

function reopen(card) {
  card.classList.remove("done");
  delete card.dataset.isSpent;
}

function labelOf(form, action) {
  const [verb, fact] = action.split(" ");
  const words = (form.querySelector(`a.claim[href="/fact/${fact}"]`) ?? document.querySelector("h1")).textContent;
  return `${capitalised(verb)} “${words.length > 90 ? `${words.slice(0, 89)}…` : words}”`;
}

function rule(form, action, isInsisted = false) {
  const card = form.closest("#queue .item");
  if (!action || isLeaving || (card ? !isOpen(card) : pending.length) || !isSigned()) return;
  const fields = { ...Object.fromEntries(new FormData(form)), action, by: reviewer?.value ?? "" };
  if (isInsisted) fields.since = "";
  const rivals = (card?.dataset.rivals ?? "").split(" ").map(cardOf).filter((one) => one && isOpen(one));
  const losers = action.startsWith("accept ") ? rivals : [];
  const keys = losers.map((one) => one.dataset.key);
  const verdict = { label: labelOf(form, action), by: fields.by, key: card?.dataset.key, losers: keys };
  // A verdict that fails stays listed, or `u` would undo the one before it.
  if (!action.startsWith("undo ")) given.push(verdict);
  keepGiven();
  if (card) {
    [card, ...losers].forEach((one) => fold(one, "Saving…"));
    if (card === current) select(cards().slice(cards().indexOf(card)).find(isOpen) ?? card);
  }
  enqueue(verdict, [form, ...losers], async (isShown) => {
    const reply = await send(fields);
    // If an earlier verdict had done this already, it is that one's to undo.
    if (!given.some(({ id }) => id && id === reply.verdict)) Object.assign(verdict, { id: reply.verdict, undo: reply.undo });
    verdict.isUnsure = reply.mayRetry;
    keepGiven();
    for (const loser of losers.filter(isShown)) {
      const hasLost = reply.facts?.some((fact) => fact.id === loser.dataset.key);
      say(loser, hasLost ? "Rejected, as its rival was accepted." : "");
      if (!hasLost) reopen(loser);
    }
    if (reply.error) {
      if (isShown(form)) reopen(form);
      return ask(form, verdict, reply, () => rule(form, action, isInsisted));
    }
    sessionStorage.removeItem(`note ${verdict.key}`);
    if (!card) leave(action, reply);
    else if (isShown(card)) say(card, reply.message, false, link(reply.link), verdict.undo && control("Undo", () => undo(verdict)));
  });
}

function ask(form, verdict, { error, again, fact, mayRetry }, retry) {
  fail(
    form,
    verdict,
    error,
    mayRetry && control("Try again", retry),
    again && control(`${capitalised(again.split(" ")[0])} all the same`, () => rule(form, again, true)),
    control("Leave it", () => (say(form, ""), queue ? refresh() : fact && go())),
    fact && link({ href: `/fact/${fact}`, text: "See it now" }),
  );
}

// Off a queue, a verdict changes the whole page.
function leave(action, reply) {
  sessionStorage.setItem("said", reply.message);
  sessionStorage.setItem("link", JSON.stringify(reply.link ?? null));
  go(/^(correct|add)\b/.test(action) && `/fact/${reply.facts[0].id}`);
}

function undo(verdict = given.findLast((one) => !undoing.has(one))) {
  if (!isSigned() || undoing.has(verdict)) return;
  const by = reviewer?.value ?? "";
  if (verdict?.by !== by) return say(null, "You have given no verdict in this tab to undo.", true);
  const card = cardOf(verdict.key);
  const touched = [card, ...(verdict.losers ?? []).map(cardOf)].filter(Boolean);
  const request = { label: `The undo of ${verdict.label}` };
  undoing.add(verdict);
  touched.filter((one) => !isOpen(one)).forEach((one) => (reopen(one), say(one, "Undoing…")));
  if (card) select(card);
  else if (verdict.key) {
    current?.classList.remove("current");
    [current, awaited] = [null, verdict.key];
  }
  enqueue(request, touched, async (isShown) => {
    const reply = verdict.undo ? await send({ action: verdict.undo, by }) : { error: whyNotUndone(verdict) };
    undoing.delete(verdict);
    if (!reply.mayRetry && given.includes(verdict)) given.splice(given.indexOf(verdict), 1);
    keepGiven();
    const shown = touched.filter((one) => isShown(one) && (verdict.undo || !one.querySelector(".said.notice")));
    shown.forEach((one) => (reply.error && verdict.undo ? fold(one, "") : say(one, "")));
    if (!verdict.undo) say(null, reply.error, true);
    else if (reply.error) fail(card, request, reply.error, reply.mayRetry && control("Undo again", () => undo(verdict)));
    else if (!card || isShown(card)) say(card, reply.message);
  });
}

function whyNotUndone({ label, isUnsure }) {
  const why = isUnsure ? "got no reply, and may have been saved" : "saved no verdict";
  return `${label} ${why}, so nothing was undone.`;
}

function move(step) {
  const all = cards();
  const ahead = step > 0 ? all.slice(all.indexOf(current) + 1) : all.slice(0, all.indexOf(current)).reverse();
  const next = ahead.find(isOpen);
  if (next) select(next);
  else if (!("saving" in document.body.dataset)) document.querySelector(`.pager [rel=${step > 0 ? "next" : "prev"}]`)?.click();
}

// A key that the selected card has no button for is never passed on to another card.
function press(key) {
  if (!current) return awaited && say(null, `No card was selected, so “${key}” did nothing.`, true);
  const buttons = isOpen(current) ? [...current.querySelectorAll("button[aria-keyshortcuts]")] : [];
  const keys = buttons.map((button) => button.getAttribute("aria-keyshortcuts"));
  if (keys.includes(key)) rule(current, buttons[keys.indexOf(key)].value);
  else if (keys.length && !current.querySelector(".said.notice")) say(current, `This card’s keys are ${keys.join(", ")}.`);
}

function write() {
  const details = current?.querySelector("details.write");
  if (!details || !isOpen(current)) return;
  details.open = true;
  details.querySelector("textarea").focus();
}

function open() {
  const address = current?.querySelector("a.claim").href;
  if (address) saving = saving.then(() => go(address));
}

const keys = {
  ...Object.fromEntries([..."ardc123456789"].map((key) => [key, () => press(key)])),
  j: () => move(1),
  k: () => move(-1),
  u: () => undo(),
  n: () => current?.querySelector("[name=note]")?.focus(),
  w: write,
  o: open,
};

document.addEventListener("keydown", (event) => {
  if (!queue || event.isComposing) return;
  if (event.target.matches(".item textarea") && event.key === "Enter") {
    event.preventDefault();
    rule(event.target.form, event.target.form.querySelector("button.correct").value);
  } else if (event.target.matches(".item :is(input, textarea), #reviewer") && ["Enter", "Escape"].includes(event.key)) {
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
  select(event.target.closest("#queue .item"), false);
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
  if (target.name === "note") sessionStorage.setItem(`note ${target.closest(".item").dataset.key}`, target.value);
});
queue?.addEventListener("focusin", (event) => select(event.target.closest(".item"), false));
reviewer?.addEventListener("input", () => {
  say(null, "");
  document.cookie = `riverbank_reviewer=${encodeURIComponent(reviewer.value)}; max-age=31536000; path=/; samesite=lax`;
});
addEventListener("beforeunload", (event) => pending.length > 0 && !isLeaving && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

if (sessionStorage.getItem("said")) say(null, sessionStorage.getItem("said"), false, link(JSON.parse(sessionStorage.getItem("link"))));
["said", "link"].forEach((name) => sessionStorage.removeItem(name));
if (queue) {
  for (const note of queue.querySelectorAll("[name=note]")) {
    note.value = sessionStorage.getItem(`note ${note.closest(".item").dataset.key}`) ?? "";
  }
  const { key, index = 0 } = history.state ?? {};
  history.scrollRestoration = "manual";
  select(cardOf(key) ?? cards()[Math.max(0, Math.min(index, cards().length - 1))], Boolean(key));
}
