import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { request } from "node:http";
import { text as body } from "node:stream/consumers";
import { WebSocket } from "ws";

/**
 * Opens a thread's socket. The peers speak the same frames, as far as they are read here.
 * @param {{ port: number }} server
 * @param {{ id: string, cursor: string }} thread its cursor follows the frames
 */
export async function open({ port }, thread = { id: randomUUID(), cursor: "" }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/v1/threads/${thread.id}/ws?agent=bench&after=${thread.cursor}`);
  await once(socket, "open");

  /**
   * Runs one turn to its end.
   * @param {string} text
   * @param {(delta: string) => void} heard
   * @param {() => void} [resending] if given, a message that the store could not take is sent again, as the console does
   * @returns {Promise<void>}
   */
  const say = (text, heard = () => {}, resending) =>
    new Promise((resolve, reject) => {
      const message = JSON.stringify({ type: "message", id: randomUUID(), text });
      socket.removeAllListeners();
      socket.on("close", () => reject(new Error("The socket closed in the middle of a turn")));
      socket.on("message", (data) => {
        const frame = JSON.parse(data.toString());
        thread.cursor = frame.metadata?.pleat.cursor ?? thread.cursor;
        if (frame.type === "TEXT_MESSAGE_CONTENT") {
          heard(frame.delta);
        } else if (frame.type === "RUN_FINISHED") {
          resolve();
        } else if (frame.code === "unavailable" && resending) {
          resending();
          socket.send(message);
        } else if (frame.type === "RUN_ERROR" || frame.type === "error") {
          reject(new Error(frame.message));
        }
      });
      socket.send(message);
    });

  return { socket, say, thread };
}

/**
 * Imports a CSV file, and gives the number of lines taken.
 * @param {{ port: number }} server
 * @param {"orders" | "customers"} kind
 * @param {string} file
 * @returns {Promise<number>}
 */
export async function upload({ port }, kind, file) {
  const post = request(`http://127.0.0.1:${port}/v1/imports/${kind}`, {
    method: "POST",
    headers: { "Content-Type": "text/csv" },
  });
  const [response] = await once(createReadStream(file).pipe(post), "response");
  const answer = await body(response);
  if (response.statusCode !== 200) {
    throw new Error(`The import failed: ${answer}`);
  }
  return JSON.parse(answer).imported;
}
