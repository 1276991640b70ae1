// Talking to the server.

/** @import { Message, Send } from "./types.js" */

const HOST_TOKEN = "sumito-host";

/** @param {string} token */
export function signIn(token) {
  localStorage.setItem(HOST_TOKEN, token);
}

export function isHost() {
  return localStorage.getItem(HOST_TOKEN) !== null;
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
export async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(HOST_TOKEN)}` };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Is `sumito board` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} id
 * @param {string | null} token Without one, the link is for watching.
 */
export function gameLink(id, token) {
  return `#game=${id}${token ? `&seat=${token}` : ""}`;
}

/**
 * Creates a game, and goes to it.
 * @param {Record<string, unknown>} settings
 */
export async function startGame(settings) {
  const { id, token } = await (await request("games", { method: "POST", body: JSON.stringify(settings) })).json();
  location.hash = gameLink(id, token);
}

/**
 * Joins a game, and joins it again whenever the connection is lost.
 * @param {{ game: string, token: string | null }} join
 * @param {(message: Message) => void} onMessage
 * @param {() => void} onLost
 * @param {AbortSignal} leaving
 * @returns {Send}
 */
export function connect(join, onMessage, onLost, leaving) {
  /** @type {WebSocket} */
  let socket;
  let isRefused = false;
  const open = () => {
    if (leaving.aborted) return;
    socket = new WebSocket(new URL("api/socket", location.href.replace(/^http/, "ws")));
    socket.onopen = () => socket.send(JSON.stringify(join));
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      isRefused = message.type === "refused";
      onMessage(message);
    };
    socket.onclose = () => {
      if (isRefused || leaving.aborted) return;
      onLost();
      setTimeout(open, 1000);
    };
  };
  open();
  leaving.addEventListener("abort", () => socket.close());
  return (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
