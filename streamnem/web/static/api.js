// Requests to the service. Paths are relative, so that a proxy can put the page under any prefix.

const TOKEN = "streamnem-token";
const UNREACHABLE = "The service does not answer. Check that streamnem is still running.";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const hasToken = () => TOKEN in sessionStorage;
export const setToken = (token) => sessionStorage.setItem(TOKEN, token);

export function withQuery(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${path}?${query}` : path;
}

export const get = async (path, parameters) => (await send(withQuery(path, parameters))).json();

/** A file or a string is sent as it is, and anything else as JSON. */
export async function post(path, content, parameters) {
  const body = content.constructor === Object ? JSON.stringify(content) : content;
  return (await send(withQuery(path, parameters), { method: "POST", body })).json();
}

/** Save an answer as a file. A plain link could neither carry the token nor show a refusal. */
export async function download(path, parameters) {
  const response = await send(withQuery(path, parameters));
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition").match(/filename="(.*)"/)[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  URL.revokeObjectURL(link.href);
}

async function send(url, options) {
  const headers = { "X-Requested-With": "fetch" }; // The page asks for the token, so the browser need not.
  if (hasToken()) {
    const bytes = new TextEncoder().encode(sessionStorage.getItem(TOKEN));
    headers.Authorization = `Bearer ${String.fromCharCode(...bytes)}`;
  }
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Refusal(UNREACHABLE, 0);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.error ?? `The service answered with status ${response.status}.`, response.status);
}
