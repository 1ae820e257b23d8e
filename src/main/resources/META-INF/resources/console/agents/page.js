/** For an agent's builder: how it is put together, and what it has cost. */
import { get, path } from "../api.js";
import { label } from "../format.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { site } from "../site.js";
import { Loaded } from "../ui/loaded.js";
import { page } from "../ui/page.js";
import { table } from "../ui/parts.js";
import { usageView } from "./usage.js";

const EFFECTS = { allow: "Allow", ask: "Ask", deny: "Deny" };

export class AgentsPage {
  title = "Agents";
  #id;
  /** @type {Loaded<Api.AgentDetail>} */
  #agent;
  /** @type {Loaded<Api.Page<Api.DayOfUsage>>} */
  #usage;

  /** @param {string} id empty for the first agent */
  constructor(id) {
    this.#id = id || inspectable()[0].id;
    this.#agent = new Loaded(() => get(path`/v1/agents/${this.#id}`));
    this.#usage = new Loaded(() => get(path`/v1/usage?by=day&agent=${this.#id}`));
  }

  view() {
    const choice = (/** @type {Api.Agent} */ { id }) =>
      html`<a class="button small" href=${addressOf("agents", id)} aria-current=${id === this.#id ? "page" : nothing}
        >${label(id)}</a
      >`;
    return page(
      { title: label(this.#id), lead: this.#agent.value?.description, actions: inspectable().map(choice) },
      this.#agent.view(
        (agent) => html`
          <p><span class="muted">Model</span> ${models(agent.models)}</p>
          <h2>Usage in the last 30 days</h2>
          ${this.#usage.view(({ items }) => usageView(items))}
          <div class="definition stack">
            <h2>Phases</h2>
            ${phases(agent)}
            <h2>Rules</h2>
            ${agent.rules.length > 0 ? rules(agent.rules) : html`<p class="muted">Its file has none.</p>`}
            <h2>Tools</h2>
            ${agent.tools.length > 0 ? tools(agent.tools) : html`<p class="muted">It has only Pleat's own.</p>`}
          </div>
        `,
      ),
    );
  }
}

export const inspectable = () => site.agents.filter(({ inspect }) => inspect);

/** @param {Api.NamedModel[]} inOrder */
function models(inOrder) {
  return inOrder.map(({ name, model }) => (name === "default" ? model : `${model} (${name})`)).join(", then ");
}

/** @param {string[]} names */
function codes(names) {
  return names.length > 0 ? names.map((name, index) => html`${index > 0 ? ", " : ""}<code>${name}</code>`) : "None";
}

/** @param {Api.AgentDetail} agent */
function phases(agent) {
  return table(
    "Phases",
    ["Phase", "Tools", "Needs first", "Model"],
    agent.phases.map((phase) => [
      html`<b>${label(phase.name)}</b>${phase.name === agent.start ? " (first)" : ""}<small>${phase.purpose}</small>`,
      codes(phase.tools),
      codes(phase.requires),
      models(phase.models.length > 0 ? phase.models : agent.models),
    ]),
  );
}

/** @param {Api.AgentDetail["rules"]} all */
function rules(all) {
  return table(
    "Rules",
    ["Rule", "Tools", "When", "Then"],
    all.map(({ source, tools, when, then, approvers, say }) => [
      html`${say}<small>${source}</small>`,
      codes(tools),
      when ? html`<code>${when}</code>` : "Always",
      then ? `${EFFECTS[then]} ${approvers.join(" or ")}` : "A service decides",
    ]),
  );
}

/** @param {Api.AgentDetail["tools"]} all */
function tools(all) {
  return table(
    "Tools",
    ["Tool", "Safe to repeat", "Approval"],
    all.map(({ name, description, repeatable, approval }) => [
      html`<code>${name}</code><small>${description}</small>`,
      repeatable ? "Yes" : "No",
      approval ? "Always" : "Only by a rule",
    ]),
  );
}
