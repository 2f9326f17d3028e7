// The page's one player. The server cuts each stretch to the sample and sends it as a WAV,
// so playback cannot overrun, and the browser streams it like any other.

import { showError } from "../page.js";
import { channelUrl, withQuery } from "./requests.js";
import { settings } from "./settings.js";

const audio = document.body.appendChild(Object.assign(document.createElement("audio"), { id: "player", hidden: true }));
let now = null;
let gain = null;

// What is playing: {owner, start_s, end_s}, or null.
export const playing = () => now;
export const position = () => now && Math.min(now.end_s, now.start_s + audio.currentTime);

export function play({ recording, channel, start_s, end_s, owner = null }) {
  audio.src = withQuery(`${channelUrl(recording, channel)}sound.wav`, { start_s, end_s });
  announce({ owner, start_s, end_s });
  applySettings();
  audio.play().catch((error) => {
    if (error.name === "AbortError") return;
    announce(null);
    showError("That stretch could not be played. Check the connection and reload the page.");
  });
}

export function stop() {
  audio.pause();
  announce(null);
}

function announce(state) {
  now = state;
  document.dispatchEvent(new Event("viewer:playing"));
}

function applySettings() {
  audio.loop = settings.loop;
  audio.playbackRate = audio.defaultPlaybackRate = settings.speed;
  if (settings.gain_db && !gain) {
    const context = new AudioContext();
    gain = context.createMediaElementSource(audio).connect(context.createGain());
    gain.connect(context.destination);
  }
  if (gain) gain.gain.value = 10 ** (settings.gain_db / 20);
}

audio.addEventListener("ended", () => announce(null));
document.addEventListener("viewer:settings", applySettings);
