// The voting screen. A tap shows the next comment at once; the answer waits in an outbox that
// survives a reload, and is sent in order until the server has it.
const $ = (id) => document.getElementById(id);
const form = $("screen");
const setup = JSON.parse($("setup").textContent);
const LOW = 3, FULL = 6; // comments in hand: few enough not to keep others waiting
const DOUBLE_TAP_MS = 300;

let hand = [];
let count = setup.count;
let sinceBreak = 0;
let following = null; // the answer whose follow-up questions are showing
let ending = null; // "done" or "paused", once the server has nothing more
let sending = false, failures = 0, retry;
const undoable = [];
const answered = new Set();

// Storage may be refused or full; then the outbox lasts as long as the page.
let outbox = [];
function changeOutbox(change) {
  try {
    outbox = JSON.parse(localStorage.getItem(setup.outbox)) ?? outbox;
  } catch {}
  outbox = change(outbox);
  try {
    localStorage.setItem(setup.outbox, JSON.stringify(outbox));
  } catch {}
}
const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

function take(cards) {
  for (const card of cards) {
    if (!answered.has(card.id) && !hand.some(({ id }) => id === card.id)) {
      hand.push({ ...card, lentAt: Date.now() });
    }
  }
}

function markable({ text, words }) {
  const characters = Array.from(text); // offsets count code points, as on the server
  const piece = (start, end) => characters.slice(start, end).join("");
  const nodes = [];
  let position = 0;
  for (const [start, end] of words) {
    const label = document.createElement("label");
    label.innerHTML = `<input type="checkbox" name="spans" value="${+start}-${+end}"><span></span>`;
    label.lastChild.textContent = piece(start, end);
    nodes.push(piece(position, start), label);
    position = end;
  }
  return [...nodes, piece(position)];
}

function show() {
  const card = hand[0];
  const visible = {
    item: card, answers: card && !following, follow: following, others: !following,
    mark: following?.spans, kinds: following?.kinds, context: card?.context.title || card?.context.parent,
    waiting: !card && !ending, done: !card && ending === "done", paused: !card && ending === "paused",
  };
  for (const [id, shown] of Object.entries(visible)) $(id).hidden = !shown;
  for (const button of $("others").children) button.disabled = !card;
  $("undo").disabled = !undoable.length;
  $("count").textContent = count;
  if (!card) return;
  form.reset();
  $("text").replaceChildren(...(following?.spans ? markable(card) : [card.text]));
  for (const part of ["title", "parent"]) {
    $(part).textContent = card.context[part];
    $(part).parentNode.hidden = !card.context[part];
  }
  $("context").open = $("report").open = false;
  form.querySelector("main").scrollTop = 0;
}

function post(path, body, method = "POST") {
  changeOutbox((waiting) => [...waiting, { id: newKey(), method, path, body }]);
}

function advance() {
  answered.add(hand.shift().id);
  following = null;
  // A loan that ran out while the phone slept has probably gone to someone else.
  hand = hand.filter(({ lentAt }) => Date.now() - lentAt < setup.loanSeconds * 1000);
}

function vote(label, marks = {}) {
  const card = hand[0], key = newKey();
  post("votes/", { item: card.id, label, key, ...marks });
  undoable.push({ card, key });
  count += 1;
  $("break").hidden = ++sinceBreak % setup.breakEvery > 0;
  advance();
}

function act({ id, name, value }) {
  if (name === "undo") {
    const { card, key } = undoable.pop();
    post(`votes/${card.id}/?key=${key}`, undefined, "DELETE");
    hand.unshift({ ...card, lentAt: Date.now() });
    count -= 1;
  } else if (id === "back") {
    following = null;
  } else if (id === "confirm") {
    const data = new FormData(form);
    const spans = data.getAll("spans").map((span) => span.split("-").map(Number));
    vote(following.key, { kinds: data.getAll("kinds"), spans });
  } else if (name === "label") {
    following = setup.answers.find((answer) => answer.key === value && (answer.kinds || answer.spans));
    if (!following) vote(value);
  } else {
    post(name === "report" ? "reports/" : "skips/", { item: hand[0].id, why: value });
    advance();
  }
  const focused = document.activeElement;
  if (!failures) $("status").textContent = "";
  show();
  if (following) $("confirm").focus();
  else if (!focused.offsetParent || focused.disabled) form.querySelector("main").focus();
  send();
}

// Returns the answer, or nothing if the request should be tried again.
async function request({ method, path, body }) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), 15000);
  let message = $("status").dataset.offline;
  try {
    const response = await fetch(setup.api + path, {
      method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" }, signal: timeout.signal,
    });
    const answer = response.status === 204 ? {} : await response.json();
    if (response.ok || [400, 409].includes(response.status)) {
      if (!response.ok || failures) $("status").textContent = answer.detail ?? "";
      failures = 0;
      return { ...answer, given: response.headers.get("Answers-Given") };
    }
    if (response.status < 500) message = answer.detail;
  } catch {}
  $("status").textContent = message;
  retry = setTimeout(send, Math.min(1000 * 2 ** failures++, 15000));
}

async function send() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  while (outbox.length || (!hand.length && !ending)) {
    const waiting = outbox[0];
    const next = hand.length < LOW ? FULL - hand.length : 0;
    const answer = await request(
      waiting
        ? { ...waiting, body: waiting.body && { ...waiting.body, next } }
        : { method: "POST", path: "next/", body: { count: FULL } },
    );
    if (!answer) break;
    changeOutbox((all) => all.filter(({ id }) => id !== waiting?.id));
    // Only the server knows which of an earlier page's answers had already reached it.
    if (answer.given && !outbox.length) $("count").textContent = count = Number(answer.given);
    const wasEmpty = !hand.length;
    take(answer.items ?? []);
    ending = waiting || hand.length ? null : answer.paused ? "paused" : "done";
    if (wasEmpty) show();
  }
  sending = false;
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("click", (event) => {
  const button = event.target.closest("button, #back");
  if (!button) return;
  event.preventDefault();
  const footer = form.querySelector("footer");
  if (event.detail && button.ariaDisabled === "true") return;
  // The second tap of a double tap must not answer a comment that nobody has read.
  const rest = (resting) => footer.querySelectorAll("button, a").forEach((b) => (b.ariaDisabled = resting));
  if (event.detail) {
    rest("true");
    setTimeout(rest, DOUBLE_TAP_MS, null);
  }
  act(button);
});
addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^\w$/.test(event.key)) return;
  const button = form.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`);
  if (button?.offsetParent) button.click();
});
addEventListener("online", send);

// What an earlier page left unsent is already answered, though the server does not know it yet.
changeOutbox((waiting) => waiting);
for (const { path, body } of outbox) {
  if (body) answered.add(body.item);
  else answered.delete(Number(path.split("/")[1]));
  count += path === "votes/" && setup.cards.some(({ id }) => id === body.item) ? 1 : 0;
}
take(setup.cards);
if (!setup.cards.length && !outbox.length) ending = $("paused").hidden ? "done" : "paused";
show();
send();
