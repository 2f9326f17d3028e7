// One player for a page of voices: anything with data-listen plays in it.
import { showError } from "./page.js";

const player = document.getElementById("player");
const audio = player?.querySelector("audio");

audio?.addEventListener("error", () => showError("That recording could not be played. Reload the page and try again."));

document.addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-listen]");
  if (!chosen) return;
  const { listen, name, about } = chosen.dataset;
  if (audio.getAttribute("src") === listen && !audio.paused) return audio.pause();
  for (const voice of document.querySelectorAll("[data-listen]")) {
    voice.classList.toggle("sounding", voice.dataset.listen === listen);
  }
  player.hidden = false;
  player.querySelector("strong").textContent = name;
  player.querySelector("span").textContent = about ?? "";
  audio.src = listen;
  // Choosing another voice before this one has loaded rejects the promise, which is no fault.
  audio.play().catch(() => {});
});
