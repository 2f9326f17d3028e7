// Talking to the server, with every failure turned into a sentence.

import { csrfHeaders, failureText } from "../page.js";

export const channelUrl = (recording, channel) => `/recordings/${recording}/channels/${channel}/`;

export function withQuery(url, values) {
  const given = Object.entries(values).filter(([, value]) => value !== null && value !== undefined);
  return `${url}?${new URLSearchParams(given)}`;
}

export async function ask(url, options = {}) {
  const failure = (status, type, responseText) =>
    Object.assign(new Error(failureText({ status, responseText, getResponseHeader: () => type })), { status });
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : failure(0);
  });
  if (response.redirected && response.url.includes("/login/")) {
    throw Object.assign(new Error("You are logged out. Log in again in another tab."), { status: 401 });
  }
  if (!response.ok) throw failure(response.status, response.headers.get("Content-Type"), await response.text());
  return response;
}

export const getJson = async (url, signal) => (await ask(url, { signal })).json();

export function post(url, fields = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return ask(url, { method: "POST", body, headers: csrfHeaders() });
}
