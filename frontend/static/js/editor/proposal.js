// Asking who speaks when, and following the job, also after a reload of the page.

import { getJson, post } from "../viewer/requests.js";
import { withProposal } from "./tiers.js";

const POLL_MS = 600;
const key = (editor) => `proposal ${editor.store.url}`;
const pending = (editor) => JSON.parse(localStorage.getItem(key(editor)));

export async function propose(editor, speakers) {
  const response = await post(`${editor.store.url}propose/`, { speakers, channel: editor.viewer.channel });
  localStorage.setItem(key(editor), await response.text());
  await follow(editor);
}

export const cancel = (editor) => post(pending(editor).cancel_url);

export async function follow(editor) {
  const url = pending(editor)?.url;
  if (!url) return;
  const show = (busy) => ((editor.part("proposing").hidden = !busy), (editor.part("propose").disabled = busy));
  show(true);
  try {
    let reply;
    while (!(reply = await getJson(url)).turns) {
      editor.part("stage").textContent = reply.stage;
      editor.part("progress").value = reply.fraction;
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
    localStorage.removeItem(key(editor));
    await accept(editor, reply);
  } catch (error) {
    if (error.status) localStorage.removeItem(key(editor));
    if (error.status !== 404) throw error;
  } finally {
    show(false);
  }
}

async function accept(editor, { turns, method }) {
  const { store } = editor;
  const marked = store.tiers.some(({ kind, items }) => kind === "speaker" && items.length);
  if (marked && !confirm("Replace the speaker tiers with the proposal? They stay in the revisions.")) return;
  await store.flush();
  store.commit(withProposal(store.tiers, turns), { summary: "Added a proposal" });
  editor.viewer.chooseLane(0);
  editor.viewer.stage.focus();
  editor.say(`Proposed by ${method}. Check every stretch: the full stop plays the next, and a digit gives it to another voice. Overlap is not found.`);
}
