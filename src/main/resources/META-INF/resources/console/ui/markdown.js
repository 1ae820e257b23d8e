/** A model's Markdown. Its HTML is shown as text, and its images as links, so nothing runs or loads. */
import { DOMPurify, guard, html, Marked } from "../libraries.js";
import { addressOfResource } from "../routes.js";

const ALLOWED = {
  ALLOWED_TAGS: "a blockquote br code del em h3 h4 hr li ol p pre strong table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["href", "start", "align"],
  ALLOWED_URI_REGEXP: /^(?:https?:\/\/|mailto:|#\/|\w+$)/i,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: /** @type {true} */ (true),
};

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const marked = new Marked({
  breaks: true,
  // Answering false leaves the text to Marked's own rule. "3~5 or 7~10" and "2*3*4" are not markup.
  tokenizer: {
    del: (source) => (source.startsWith("~~") ? false : undefined),
    emStrong: (source, _, before = "") => (/^\*[^*]/.test(source) && /[\w)]/.test(before) ? undefined : false),
  },
  renderer: {
    html: ({ text, block }) => (block ? `<p>${escaped(text)}</p>` : escaped(text)),
    image: ({ href, text }) => `<a href="${escaped(href)}">Image: ${escaped(text || href)}</a>`,
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    heading({ tokens, depth }) {
      const tag = depth <= 2 ? "h3" : "h4";
      return `<${tag}>${this.parser.parseInline(tokens)}</${tag}>`;
    },
  },
  extensions: [
    {
      name: "pointer",
      level: "inline",
      start: (source) => source.indexOf("resource("),
      tokenizer(source) {
        const [raw, id] = /^resource\(([\w-]{1,64})\)/.exec(source) ?? [];
        return raw ? { type: "pointer", raw, id } : undefined;
      },
      renderer({ id }) {
        const address = addressOfResource(id);
        return address ? `<a href="${address}"><code>${id}</code></a>` : `<code>${id}</code>`;
      },
    },
  ],
});

/** @param {import("marked").Token} block */
function sanitised(block) {
  const fragment = DOMPurify.sanitize(marked.parser([block]), ALLOWED);
  for (const link of fragment.querySelectorAll("a[href]:not([href^='#'])")) {
    link.setAttribute("target", "_blank");
    link.setAttribute("rel", "noopener noreferrer");
    link.setAttribute("title", link.getAttribute("href") ?? "");
  }
  fragment.querySelectorAll("pre, table").forEach((wide) => wide.setAttribute("tabindex", "0"));
  return fragment;
}

/**
 * As the text grows, only the blocks that changed are drawn again.
 * @param {string} text
 */
export function markdown(text) {
  return html`<div class="prose">${guard([text], () => blocks(text))}</div>`;
}

/** @param {string} text */
function blocks(text) {
  try {
    const tokens = marked.lexer(text);
    const definitions = Object.keys(tokens.links).length;
    return tokens.map((block) => guard([block.raw, definitions], () => sanitised(block)));
  } catch {
    // Nesting can be deeper than the stack.
    return html`<p class="verbatim">${text}</p>`;
  }
}
