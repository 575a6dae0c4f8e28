// The review queue from the keyboard. Verdicts go to the JSON API, and the cards change in place.

const cards = [...document.querySelectorAll(".item")];
const toast = document.getElementById("toast");
const reviewer = document.getElementById("reviewer");
// What this tab has ruled on, the latest last. It outlasts the load of the next cards.
const given = JSON.parse(sessionStorage.getItem("given") ?? "[]");
let current = null;
let isBusy = false;

const isOpen = (card) => !card.classList.contains("done");
const cardOf = (iri) => cards.find((card) => card.dataset.fact === iri);

function select(card) {
  if (!card) return;
  current?.classList.remove("current");
  current = card;
  card.classList.add("current");
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function say(text) {
  toast.hidden = false;
  toast.querySelector("span").textContent = text;
  toast.querySelector("button").hidden = !given.length;
}

// The queue is shorter now, so the same page has the next cards.
function loadMore(text) {
  isBusy = true;
  sessionStorage.setItem("said", text);
  location.reload();
}

async function send(action, fact, note) {
  isBusy = true;
  try {
    const response = await fetch(`/api/review/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ fact, note, by: reviewer.value }),
    });
    const reply = await response.json();
    if (response.ok) return reply.facts;
    say(reply.error);
    if (action === "undo" && response.status < 500) forgetLast();
  } catch {
    say("The server can't be reached. Reload to see whether that was saved.");
  } finally {
    isBusy = false;
  }
}

function forgetLast() {
  given.pop();
  sessionStorage.setItem("given", JSON.stringify(given));
}

function mark(facts, isDone) {
  for (const fact of facts) {
    const card = cardOf(fact.iri);
    if (!card) continue;
    const badge = card.querySelector("[data-status] .badge");
    badge.className = `badge ${fact.status}`;
    badge.textContent = fact.status;
    card.classList.toggle("done", isDone);
  }
}

async function rule(action, card) {
  if (isBusy || !reviewer || !card || !isOpen(card)) return;
  const facts = await send(action, card.dataset.fact, card.querySelector("[name=note]").value);
  if (!facts) return;
  given.push(card.dataset.fact);
  sessionStorage.setItem("given", JSON.stringify(given));
  mark(facts, true);
  const rivals = facts.length > 1 ? `, and rejected ${facts.length - 1} against it` : "";
  const text = `${action === "accept" ? "Accepted" : "Rejected"} “${facts[0].text.slice(0, 80)}”${rivals}.`;
  const next = cards.slice(cards.indexOf(card)).find(isOpen) ?? cards.findLast(isOpen);
  if (!next) return loadMore(text);
  say(text);
  select(next);
}

async function undo() {
  if (isBusy || !reviewer) return;
  if (!given.length) return say("There is nothing to undo.");
  const facts = await send("undo", given.at(-1), null);
  if (!facts) return;
  forgetLast();
  const text = `Undid the verdict on “${facts[0].text.slice(0, 80)}”.`;
  if (!cardOf(facts[0].iri)) return loadMore(text);
  mark(facts, false);
  say(text);
  select(cardOf(facts[0].iri));
}

function move(step) {
  const next = cards[cards.indexOf(current) + step];
  if (next) return select(next);
  // Verdicts have moved later cards up to this page, and turning it would skip them.
  if (step > 0 && !cards.every(isOpen)) return loadMore("");
  document.querySelector(`.pager [rel=${step > 0 ? "next" : "prev"}]`)?.click();
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  a: () => rule("accept", current),
  r: () => rule("reject", current),
  u: undo,
  n: () => current?.querySelector("[name=note]")?.focus(),
  o: () => current?.querySelector("a.claim").click(),
};

document.addEventListener("keydown", (event) => {
  if (event.target.matches(".item input, #reviewer") && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault();
    select(current);
  } else if (!isTyping(event) && keys[event.key] && !(event.repeat && "aru".includes(event.key))) {
    event.preventDefault();
    keys[event.key]();
  }
});

for (const card of cards) {
  card.addEventListener("focusin", () => {
    current?.classList.remove("current");
    (current = card).classList.add("current");
  });
  card.addEventListener("submit", (event) => {
    event.preventDefault();
    rule(event.submitter.value, card);
  });
}
toast.querySelector("button").addEventListener("click", undo);
reviewer?.addEventListener("change", () => {
  document.cookie = `riverbank_reviewer=${encodeURIComponent(reviewer.value)}; max-age=31536000; path=/; samesite=lax`;
});
history.scrollRestoration = "manual";
if (sessionStorage.getItem("said")) say(sessionStorage.getItem("said"));
sessionStorage.removeItem("said");
select(cards[0]);
