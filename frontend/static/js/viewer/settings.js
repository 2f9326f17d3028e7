// One set of settings for every viewer, so that two recordings are always drawn on the same scales.

export const WIDEBAND_S = 0.005;
export const NARROWBAND_S = 0.03;

const DRAWING = { window_s: WIDEBAND_S, top_hz: 5000, range_db: 50, f0: true, formants: true };
// These suit one speaker or one sitting, so they are not remembered.
const PASSING = { f0_floor_hz: null, f0_ceiling_hz: null, formant_ceiling_hz: null, speed: 1, loop: false, gain_db: 0 };

export const settings = { ...DRAWING, ...JSON.parse(localStorage.getItem("viewer") ?? "{}"), ...PASSING };

export function change(values) {
  Object.assign(settings, values);
  localStorage.setItem("viewer", JSON.stringify(settings, Object.keys(DRAWING)));
  showSettings();
  document.dispatchEvent(new CustomEvent("viewer:settings", { detail: values }));
}

export function showSettings() {
  for (const control of document.querySelectorAll("[data-setting]")) {
    control[control.type === "checkbox" ? "checked" : "value"] = settings[control.dataset.setting] ?? "";
  }
}

document.addEventListener("change", ({ target }) => {
  const name = target.dataset.setting;
  if (!name || !target.reportValidity()) return;
  const number = target.value === "" ? null : Number(target.value);
  change({ [name]: target.type === "checkbox" ? target.checked : number });
});
