/** Files that go with a message, and those that a thread holds. */
import { contentOf } from "../../client/pleat.js";
import { path, request, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notice.js";
import { saveAs } from "../ui/parts.js";

const MOST_FILES = 20;
const MOST_BYTES = 5_000_000;
/** What fits in a request, in base64. */
const MOST_BYTES_IN_ALL = 7_000_000;

/**
 * Why the server would refuse these, if it would.
 * @param {File[]} files
 */
export function problemWith(files) {
  const large = files.find(({ size }) => size > MOST_BYTES);
  if (large) {
    return `${large.name} was not attached: it is larger than 5 MB.`;
  }
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES_IN_ALL) {
    return "That was not attached: a message can have 7 MB of files in all. Send the rest in another.";
  }
  return files.length > MOST_FILES ? `A message can have at most ${MOST_FILES} files.` : undefined;
}

/**
 * Sends a message with files. They can be larger than a socket's frame, so it goes as a request.
 * @param {string} thread
 * @param {Chat.Written & { agent?: string }} message with an agent, it makes the thread
 */
export async function postWithFiles(thread, { id, text, pin, files, agent }) {
  const content = contentOf(text, await Promise.all(files.map(encoded)));
  await send("POST", path`/v1/threads/${thread}/messages`, { id, pin, agent, ...content });
}

/**
 * @param {File} file
 * @returns {Promise<import("../../client/pleat.js").Attachment>}
 */
function encoded(file) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done({ name: file.name, type: file.type, data: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => fail(new Error(`${file.name} could not be read. Attach it again.`));
    reader.readAsDataURL(file);
  });
}

/** A thread's stored files. An image is fetched with the user's credential, when it is first drawn. */
export class StoredFiles {
  #thread;
  /** @type {Map<string, string>} the address of each image, by handle; empty until it has arrived */
  #pictures = new Map();

  /** @param {string} thread */
  constructor(thread) {
    this.#thread = thread;
  }

  close() {
    this.#pictures.forEach((address) => URL.revokeObjectURL(address));
  }

  /**
   * @param {Api.File[]} files
   * @param {() => void} touch has them drawn again
   */
  view(files, touch) {
    const one = (/** @type {Api.File} */ file) => {
      const name = file.name || file.handle;
      const picture = file.type.startsWith("image/") && this.#picture(file, touch);
      const save = () => attempt(async () => saveAs(name, await this.#content(file)));
      return html`<button class="file" title="Download" @click=${save}>
        ${picture ? html`<img src=${picture} alt="" />` : icon("attach")}<span>${name}</span>
      </button>`;
    };
    return files.length > 0 ? html`<div class="files row wrap">${files.map(one)}</div>` : nothing;
  }

  /** @param {Api.File} file */
  async #content({ handle }) {
    return (await request("GET", path`/v1/threads/${this.#thread}/files/${handle}`)).blob();
  }

  /**
   * @param {Api.File} file
   * @param {() => void} touch
   */
  #picture(file, touch) {
    if (!this.#pictures.has(file.handle)) {
      this.#pictures.set(file.handle, "");
      void attempt(async () => {
        this.#pictures.set(file.handle, URL.createObjectURL(await this.#content(file)));
        touch();
      });
    }
    return this.#pictures.get(file.handle);
  }
}
