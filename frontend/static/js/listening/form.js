// The listening form's tabs, and passing each key to the one in view.
import { qualityKeys } from "./quality.js";
import { variantKeys } from "./variants.js";

const panels = [...document.querySelectorAll("[data-panel]")];
const keys = { quality: qualityKeys, variants: variantKeys };
let shown;

function showPanel() {
  shown = panels.find((panel) => `#${panel.dataset.panel}` === location.hash) ?? panels[0];
  for (const panel of panels) {
    panel.hidden = panel !== shown;
    document.querySelector(`.tabs [href="#${panel.dataset.panel}"]`).ariaCurrent = panel.hidden ? null : "page";
  }
}

addEventListener("hashchange", showPanel);
showPanel();
// After a mouse click on a tab, Space should play the sound.
document.querySelector(".tabs").addEventListener("click", ({ target, detail }) => detail && target.blur());

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!document.querySelector("[data-autosave]")) return;
  if (event.target.matches("input:not([type=checkbox], [type=range]), textarea, select")) {
    // Enter and Escape leave a field, so that the one-key entries work again.
    if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) event.target.blur();
    return;
  }
  // A held key would rate setting after setting, or record candidate after candidate.
  if (event.repeat && !"jk".includes(event.key)) return;
  if (keys[shown.dataset.panel]?.(event.key.toLowerCase())) event.preventDefault();
});
