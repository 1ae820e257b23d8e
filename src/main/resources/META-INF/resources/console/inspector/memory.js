import { get, path, request, send } from "../api.js";
import { checkView } from "../chat/decision.js";
import { label } from "../format.js";
import { guard, html, nothing } from "../libraries.js";
import { confirmThen } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { attempt, notify } from "../ui/notice.js";
import { bullets, properties, resourceLink } from "../ui/parts.js";
import { whileWatched } from "../ui/watch.js";
import { notes } from "./fold.js";
import { resultButton } from "./result.js";
import { summaryView } from "./summary.js";

const SETTLE_MILLIS = 300;
const STORED_FOR_LATER = 202;

/** What the agent remembers, tier by tier. It is fetched only while it is on screen. */
export class MemoryTab {
  #thread;
  /** @type {Loaded<[Api.Memory, Api.Page<Api.Fact>]> | undefined} */
  #memory;
  #version = 0;
  #timer = 0;
  #stopWatching = whileWatched(() => this.#memory?.reload());

  /** @param {string} thread */
  constructor(thread) {
    this.#thread = thread;
  }

  /** @param {string} quote */
  pin(quote) {
    return this.#changeConstraints("POST", path`/v1/threads/${this.#thread}/constraints`, { quote });
  }

  close() {
    clearTimeout(this.#timer);
    this.#stopWatching();
  }

  /** @param {number} version of the conversation's memory; a burst of changes is fetched once */
  view(version) {
    if (!this.#memory) {
      this.#memory = new Loaded(() =>
        Promise.all([get(path`/v1/threads/${this.#thread}/memory`), get("/v1/facts?limit=1000")]),
      );
    } else if (version !== this.#version) {
      this.#timer ||= setTimeout(() => {
        this.#timer = 0;
        void this.#memory?.reload();
      }, SETTLE_MILLIS);
    }
    this.#version = version;
    return this.#memory.view(([memory, facts]) => guard([memory], () => this.#draw(memory, facts.items)));
  }

  /**
   * @param {Api.Memory} memory
   * @param {Api.Fact[]} facts
   */
  #draw({ constraints, transient, message, root, manifest, summary }, facts) {
    const results = transient.map(({ handle, tool }) => resultButton(this.#thread, handle, tool));
    const briefings = root.briefings.map(
      ({ title, text }) =>
        html`<details>
          <summary>${title}</summary>
          <p class="verbatim">${text}</p>
        </details>`,
    );
    return [
      part("Constraints", "Your exact words, in every prompt", some(constraints.map((each) => this.#constraint(each)))),
      part(
        "Transient",
        "Tool results, until the next fold",
        results.length > 0 && html`<div class="row wrap">${results}</div>`,
      ),
      part(
        "Message",
        "Built afresh for each turn",
        properties([
          ["Phase", label(message.phase)],
          ["Tools", message.tools.join(", ")],
          ["Gates passed", message.gates.join(", ")],
        ]),
      ),
      part(
        "Root",
        "Survives every fold",
        html`${notes(root.artifacts)}
          <div>
            ${
              root.mission.length > 0
                ? html`<details>
                    <summary>Mission log</summary>
                    ${bullets(root.mission)}
                  </details>`
                : nothing
            }
            ${briefings}
          </div>`,
      ),
      Object.values(summary).some((each) => each.length > 0)
        ? part("Summary", "Stands for older turns", summaryView(summary))
        : nothing,
      part(
        "Manifest",
        "Pointers to resources, never copies",
        some(manifest.map((pointer) => html`${resourceLink(pointer)}<code>${pointer.id}</code>`)),
      ),
      part("Facts", "About you, across threads", some(facts.map((fact) => this.#fact(fact)))),
    ];
  }

  /** @param {Api.Constraint} constraint */
  #constraint(constraint) {
    const { id, quote, by, turn } = constraint;
    const lift = () => this.#changeConstraints("DELETE", path`/v1/threads/${this.#thread}/constraints/${id}`);
    return html`
      <p>
        <q>${quote}</q>
        <small class="muted">Turn ${turn}, pinned by ${by === "user" ? "you" : `the ${by}`}</small
        >${checkView(constraint)}
      </p>
      <button class="small" aria-label="Lift: ${quote}" @click=${lift}>Lift</button>
    `;
  }

  /** @param {Api.Fact} fact */
  #fact({ key, value }) {
    const forget = async () => {
      await send("DELETE", path`/v1/facts/${key}`);
      await this.#memory?.reload();
    };
    const question = { title: "Delete this fact?", text: `No later turn will be told "${value}".`, verb: "Delete" };
    return html`
      <p><b>${key}</b> ${value}</p>
      <button class="small" aria-label="Delete: ${key}" @click=${() => confirmThen(question, () => attempt(forget))}>
        Delete
      </button>
    `;
  }

  /** @type {(...change: Parameters<typeof request>) => Promise<unknown>} */
  #changeConstraints = (method, address, body) =>
    attempt(async () => {
      const { status } = await request(method, address, body);
      const done = method === "POST" ? "Pinned. It is in every prompt until you lift it." : "Lifted.";
      notify(status === STORED_FOR_LATER ? "That will take effect when the agent's current step ends." : done);
    }).then(() => this.#memory?.reload());
}

/** @param {unknown[]} rows */
function some(rows) {
  return (
    rows.length > 0 &&
    html`<ul class="rows">
      ${rows.map((row) => html`<li class="spread">${row}</li>`)}
    </ul>`
  );
}

/**
 * @param {string} title
 * @param {string} meaning
 * @param {unknown} content
 */
function part(title, meaning, content) {
  return html`
    <section class="tier stack" aria-label=${title}>
      <div class="spread">
        <h3>${title}</h3>
        <small class="muted">${meaning}</small>
      </div>
      ${content || html`<p class="muted">None.</p>`}
    </section>
  `;
}
