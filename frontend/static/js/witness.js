// Plays a line-up's voices in order and to their ends, then offers the answer.
import { csrfHeaders, showError } from "./page.js";

const panel = document.getElementById("voices");
const buttons = [...panel.querySelectorAll("[data-voice]")];
const progress = panel.querySelector("progress");
const audio = panel.appendChild(new Audio());
let heard = Number(panel.dataset.heard);
let playing = null;

function show() {
  const all = heard === buttons.length;
  buttons.forEach((button, index) => {
    button.disabled = index > heard || (playing !== null && !all && index !== playing);
    button.classList.toggle("sounding", index === playing);
  });
  document.getElementById("answer").hidden = !all;
  const next = all ? "You have heard every voice. Play any of them again, or give your answer." : `Play voice ${heard + 1}.`;
  panel.querySelector("[role=status]").textContent = playing === null ? next : `Voice ${playing + 1} is playing.`;
}

function fail() {
  playing = null;
  show();
  showError("That did not work. Check your connection, then play the voice again.");
}

async function ask(index, options) {
  const reply = await fetch(buttons[index].dataset.voice, options);
  if (reply.status === 404) location.reload();
  if (!reply.ok) throw new Error(reply.statusText);
  return reply;
}

// A voice is fetched whole first, so that a slow line cannot make one of them stutter.
async function play(index) {
  if (index === playing) return;
  audio.pause();
  playing = index;
  showError("");
  show();
  const sound = await (await ask(index)).blob();
  if (index !== playing) return;
  URL.revokeObjectURL(audio.src);
  audio.src = URL.createObjectURL(sound);
  await audio.play();
}

async function finish() {
  const index = playing;
  await ask(index, { method: "POST", headers: csrfHeaders() });
  const first = index === heard;
  heard = Math.max(heard, index + 1);
  if (playing === index) playing = null;
  show();
  if (first) buttons[heard]?.focus();
}

buttons.forEach((button, index) => button.addEventListener("click", () => play(index).catch((error) => error.name === "AbortError" || fail())));
audio.addEventListener("timeupdate", () => (progress.value = audio.currentTime / audio.duration || 0));
audio.addEventListener("ended", () => finish().catch(fail));
show();
