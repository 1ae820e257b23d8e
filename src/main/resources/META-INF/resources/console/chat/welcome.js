import { label } from "../format.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { redraw } from "../screen.js";
import { site } from "../site.js";
import { Draft } from "../ui/draft.js";
import { changed } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { empty } from "../ui/parts.js";
import { Composer } from "./composer.js";
import { postWithFiles } from "./files.js";
import { startThread } from "./outgoing.js";

/** A new chat: who to ask, and what. */
export class WelcomePage {
  title = "New chat";
  #chosen = new Draft("", "agent");
  #composer = new Composer("", async (message) => {
    if (message.files.length === 0) {
      startThread(this.#agent, message.text, message.pin);
    } else {
      await postWithFiles(message.id, { ...message, agent: this.#agent });
      location.hash = addressOf("chat", message.id);
    }
  });

  get #agent() {
    return (site.agents.find(({ id }) => id === this.#chosen.text) ?? site.agents[0]).id;
  }

  view() {
    if (site.agents.length === 0) {
      return html`<div class="welcome">
        ${empty("No agent is open to you", "Your sign-in has no role that may use one.")}
      </div>`;
    }
    const { note, sample } = site.packs.map((pack) => pack.welcome?.(this.#agent)).find(Boolean) ?? {};
    return html`
      <div class="welcome">
        <h1>What shall we work on?</h1>
        ${note}
        <fieldset class="choices">
          <legend>Agent</legend>
          ${site.agents.map((agent) => this.#choice(agent))}
        </fieldset>
        ${this.#composer.view({ placeholder: `Message ${label(this.#agent)}` })}
        ${
          sample
            ? html`
                <button class="sample" @click=${() => startThread(this.#agent, sample)}>
                  <b>${icon("start")}Run the sample request</b> <span>${sample}</span>
                </button>
              `
            : nothing
        }
        ${!site.user.onlyChats && (site.server.playbook || !site.server.model) ? howToConnectModel() : nothing}
      </div>
    `;
  }

  /** @param {Api.Agent} agent */
  #choice({ id, description }) {
    const choose = changed((agent) => {
      this.#chosen.keep(agent);
      redraw();
    });
    return html`
      <label class="choice">
        <input type="radio" name="agent" value=${id} .checked=${id === this.#agent} @change=${choose} />
        <b>${label(id)}</b>
        <span>${description}</span>
      </label>
    `;
  }
}

function howToConnectModel() {
  const state = site.server.playbook
    ? "This server runs the playbook model, a scripted stand-in that follows a few requests. It is not a language model."
    : "This server has no model, so its agents cannot answer yet.";
  return html`
    <p class="muted fine">
      ${state} To connect one, set <code>PLEAT_MODEL_PROVIDER</code>, <code>PLEAT_MODEL_URL</code>,
      <code>PLEAT_MODEL_NAME</code> and <code>PLEAT_MODEL_KEY</code>, then restart.
    </p>
  `;
}
