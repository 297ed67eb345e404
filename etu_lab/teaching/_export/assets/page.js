// The page around the explorers: what is in sight, the code switch, and enlarging a figure.
for (const explorer of explorers) {
  const notice = (entries) => explorer.source.wake(entries.at(-1).isIntersecting);
  new IntersectionObserver(notice, { rootMargin: "100% 0px" }).observe(explorer.node);
}

addEventListener("keydown", (event) => guessByKey(event, explorers));

// A typed answer, and its verdict, are still there after Next and Back.
document.querySelectorAll(".check").forEach((form, i) => {
  const inputs = [...form.querySelectorAll("input")];
  const keep = ({ type }) => memory.set(`exercise ${i}`, { texts: inputs.map((input) => input.value), checked: type === "submit" });
  const { texts = [], checked } = memory.get(`exercise ${i}`) ?? {};
  inputs.forEach((input, place) => (input.value = texts[place] ?? ""));
  if (checked) form.requestSubmit();
  for (const type of ["input", "submit"]) form.addEventListener(type, keep);
});

const showCode = document.getElementById("show-code");
try {
  showCode.checked = localStorage.getItem("etu-lab-code") !== "hidden";
  showCode.addEventListener("change", () => {
    localStorage.setItem("etu-lab-code", showCode.checked ? "shown" : "hidden");
  });
} catch {
  // Storage is forbidden, so the switch holds for this page only.
}

for (const picture of document.querySelectorAll(".picture, .etu-figure:not(.etu-cut)")) {
  picture.addEventListener("click", ({ target }) => {
    if (!target.matches(".etu-grip")) picture.classList.toggle("enlarged");
  });
}

// A formula that is too wide shrinks a little before it has to scroll.
function fitFormulas() {
  // Chromium leaves room after a root for the widest radical sign that it might have needed.
  for (const root of document.querySelectorAll("msqrt")) {
    const [used, taken] = [root.lastChild, root].map((node) => node.getBoundingClientRect().right);
    root.style.marginRight = `${Math.min(0, used - taken + 1)}px`;
  }
  for (const formula of document.querySelectorAll(".formula")) {
    formula.style.fontSize = "";
    const share = formula.clientWidth / formula.scrollWidth;
    if (share < 1) formula.style.fontSize = `${Math.max(0.72, share - 0.02)}em`;
  }
}
document.fonts.ready.then(fitFormulas);
addEventListener("resize", fitFormulas);
addEventListener("toggle", fitFormulas, true);

// A handout has what to notice in the open, and keeps hints and solutions to itself.
for (const summary of document.querySelectorAll("main > details > summary")) {
  if (summary.textContent.trim() === "What to notice") summary.parentNode.classList.add("notice");
}
addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll(".notice:not([open])")) {
    fold.open = true;
    addEventListener("afterprint", () => (fold.open = false), { once: true });
  }
});

const contents = document.querySelector(".contents");
addEventListener("click", ({ target }) => {
  if (!contents?.contains(target)) contents?.removeAttribute("open");
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") contents?.removeAttribute("open");
});
