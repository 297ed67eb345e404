// Turns the slides. The address holds the slide's number, so that a reload keeps the place.
const slides = [...document.querySelectorAll(".slide")];
let current = -1;

function turnTo(wanted) {
  const index = Math.max(0, Math.min(wanted, slides.length - 1));
  if (location.hash !== `#${index + 1}`) history.replaceState(null, "", `#${index + 1}`);
  if (index === current) return;
  current = index;
  document.activeElement?.blur();
  slides.forEach((slide, i) => (slide.hidden = i !== index));
  document.getElementById("count").textContent = `${index + 1} / ${slides.length}`;
  for (const explorer of explorers) {
    explorer.wake(Math.abs(slides.indexOf(explorer.node.closest(".slide")) - index) <= 1);
  }
  fit();
}

// Shrink the text of a slide that has too much of it.
function fit() {
  const content = slides[current].querySelector(".content");
  for (let size = 1; size > 0.4; size -= 0.05) {
    content.style.fontSize = `${size}rem`;
    if (content.scrollHeight <= content.clientHeight + 1) break;
  }
}

function actionFor({ key, target, shiftKey }) {
  const step = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1 };
  if (target.matches("input") && /^(Arrow|Home|End)/.test(key)) return null;
  if (target.matches("select") && /^(ArrowUp|ArrowDown|Home|End)/.test(key)) return null;
  if (key === " " && target.matches("button, select, summary")) return null;
  if (key in step) return () => turnTo(current + step[key]);
  return {
    " ": () => turnTo(current + (shiftKey ? -1 : 1)),
    home: () => turnTo(0),
    end: () => turnTo(Infinity),
    escape: () => target.blur(),
    n: () => document.body.classList.toggle("with-notes"),
    f: () =>
      document.fullscreenElement
        ? document.exitFullscreen()
        : document.documentElement.requestFullscreen?.(),
  }[key.toLowerCase()];
}

addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

const followAddress = () => turnTo((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("hashchange", followAddress);
document.getElementById("back").addEventListener("click", () => turnTo(current - 1));
document.getElementById("forward").addEventListener("click", () => turnTo(current + 1));
followAddress();
document.fonts.ready.then(fit);
