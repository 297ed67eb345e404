// The page around the explorers: what is in sight, the code switch, and enlarging a figure.
for (const explorer of explorers) {
  const notice = (entries) => explorer.wake(entries.at(-1).isIntersecting);
  new IntersectionObserver(notice, { rootMargin: "100% 0px" }).observe(explorer.node);
}

const showCode = document.getElementById("show-code");
try {
  showCode.checked = localStorage.getItem("etu-lab-code") !== "hidden";
  showCode.addEventListener("change", () => {
    localStorage.setItem("etu-lab-code", showCode.checked ? "shown" : "hidden");
  });
} catch {
  // Storage is forbidden, so the switch holds for this page only.
}

for (const picture of document.querySelectorAll(".picture:not(.cut)")) {
  picture.addEventListener("click", () => picture.classList.toggle("enlarged"));
}

const contents = document.querySelector(".contents");
addEventListener("click", (event) => contents?.contains(event.target) || contents?.removeAttribute("open"));
addEventListener("keydown", (event) => event.key === "Escape" && contents?.removeAttribute("open"));
