// Checks a typed value as `check` does in a notebook: the same tolerance, and the same hints.
function judge({ answer, tolerance, hint, mistakes }, texts) {
  const near = (given, right) => (typeof right === "string" ? given === right.toLowerCase() : Math.abs(given - right) <= tolerance);
  const same = (given, right) => given.every((value, i) => near(value, right[i]));
  if (!texts.some(Boolean)) return ["not attempted", "Type your answer first."];
  const words = typeof answer[0] === "string";
  // 1,200 may be meant either way, so it is read in the way that is right, if one is.
  const given = texts.map((text, i) => {
    const inThousands = /^[1-9]\d{0,2}([,. ]\d{3})+$/.test(text);
    const whole = inThousands ? Number(text.replace(/\D/g, "")) : NaN;
    const value = words ? text.toLowerCase() : number(text);
    const wholeIsKnown = near(whole, answer[i]) || mistakes.some(([wrong]) => near(whole, wrong[i]));
    return wholeIsKnown || Number.isNaN(value) ? whole : value;
  });
  if (same(given, answer)) return ["correct", ""];
  const mistake = mistakes.find(([wrong]) => same(given, wrong));
  if (mistake) return ["not yet", mistake[1]];

  const places = ["first", "second", "third", "fourth", "fifth"].filter((_, i) => answer.length <= 5 && near(given[i], answer[i]));
  const parts = places.length ? `The ${places.join(" and ")} ${places[1] ? "are" : "is"} right. ` : "";
  if (!texts.every(Boolean)) return ["not yet", `${parts}There is still a box to fill in.`];
  const unread = texts.find((_, i) => Number.isNaN(given[i]));
  if (unread) return ["not yet", `<code>${marked(unread)}</code> is not a number. Write it as 0.25, 0,25 or 1/4.`];
  const shown = given.map((value) => (words ? value : Number(value.toPrecision(6)))).join(", ");
  const gave = `You gave <code>${marked(given.length > 1 ? `[${shown}]` : shown)}</code>.`;
  const largest = (values) => Math.max(...values.map(Math.abs));
  const mayBePercent = largest(answer) <= 1 && largest(given) > 1;
  if (mayBePercent && same(given.map((value) => value / 100), answer)) {
    return ["not yet", `${gave} That is right as a percentage. Give it as a share, between 0 and 1.`];
  }
  const isRoundedTo = (digits) => answer.every((right, i) => rounded(right, digits) === given[i]);
  if (!words && [2, 3, 4, 5, 6, 7, 8].some(isRoundedTo)) {
    return ["not yet", `${gave} That is right, but rounded. Keep more digits.`];
  }
  return ["not yet", `${gave} ${parts}${hint}`];
}

// As NumPy rounds: a half goes to the even side.
function rounded(value, digits) {
  const scaled = value * 10 ** digits;
  return (Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled)) / 10 ** digits;
}

// A number or a sum as people type it: 0.58, 0,58, 58%, 7/12, 2×3/(4+5). Anything else is NaN.
function number(text) {
  const signs = { ",": ".", "−": "-", "×": "*", "÷": "/", "^": "**", "%": "/100" };
  const sum = text.replace(/./g, (sign) => signs[sign] ?? sign).replace(/(?<![\d.])0+(?=\d)/g, "");
  if (/[^\d\s.eE+\-*/()]|\/[/*]/.test(sum)) return NaN; // so only arithmetic is ever run
  try {
    const value = Function(`return (${sum})`)();
    return Number.isFinite(value) ? value : NaN;
  } catch {
    return NaN;
  }
}

for (const form of document.querySelectorAll(".check")) {
  const exercise = JSON.parse(form.querySelector("script").textContent);
  const output = form.querySelector("output");
  form.oninput = () => output.replaceChildren();
  form.onsubmit = (event) => {
    event.preventDefault();
    const [status, message] = judge(exercise, [...form.querySelectorAll("input")].map((input) => input.value.trim()));
    const head = { correct: "✓ <b>Correct.</b>", "not yet": "✗ <b>Not yet.</b>", "not attempted": "○ <b>Not attempted.</b>" };
    output.className = status === "correct" ? status : "";
    output.innerHTML = `${head[status]} ${message}`;
  };
}
