// Every page works without this. It adds shortcuts, and ties each highlight to its fact.

function isTyping(event) {
  return event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    document.getElementById("search")?.select();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("[data-submits]")) {
    event.target.form.requestSubmit();
  }
});

function light(event) {
  const origin = event.target.closest?.("[data-facts]");
  if (!origin) return;
  document.querySelectorAll(".lit").forEach((one) => one.classList.remove("lit"));
  const kind = origin.matches("li") ? ".mark" : "li";
  const others = origin.dataset.facts.split(" ").flatMap((id) => [...document.querySelectorAll(`${kind}[data-facts~="${id}"]`)]);
  [origin, ...others].forEach((one) => one.classList.add("lit"));
  const list = others[0]?.closest(".beside");
  if (list) list.scrollTop = others[0].offsetTop - list.clientHeight / 3;
}

document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);

// Proxies refuse a long URL.
document.getElementById("editor")?.addEventListener("submit", ({ target }) => {
  target.method = encodeURIComponent(target.query.value).length > 7000 ? "post" : "get";
});
