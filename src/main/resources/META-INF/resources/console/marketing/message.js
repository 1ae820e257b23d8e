/** A marketing message as its recipient would see it. */
import { DOMPurify, html, keyed, nothing } from "../libraries.js";
import { resourceLink } from "../ui/parts.js";
import { counted, label } from "./format.js";

/** @param {Api.Preview} preview */
export const previewView = (preview) =>
  messageView(preview, [`For customer ${preview.customer}`, preview.note].filter(Boolean).join(". "));

/**
 * A link to a message's template. The subjects of a test have ids such as `tpl-1#2b`.
 * @param {string} id
 * @param {Map<string, string>} [names] by id
 */
export function templateLink(id, names) {
  const [template, variant] = id.split("#");
  const name = names?.get(template) ?? template;
  return resourceLink({ id: template, name: variant ? `${name}, subject ${variant.slice(-1).toUpperCase()}` : name });
}

/**
 * @param {Api.Rendered & { channel: string }} message
 * @param {string} whose
 */
export function messageView({ channel, subject, text, html: markup, smsParts }, whose) {
  const caption = smsParts ? `${whose} · ${counted(smsParts, "part")}` : whose;
  return html`
    <figure class="message ${channel}">
      <figcaption>
        <span class="badge">${label(channel)}</span>
        <span class="muted">${caption}</span>
      </figcaption>
      <div class="message-body">
        ${subject ? html`<p class="subject">${subject}</p>` : nothing}
        ${markup ? keyed(markup, emailFrame(markup)) : html`<p class="verbatim">${text}</p>`}
      </div>
    </figure>
  `;
}

/**
 * The frame runs no script, and its own policy lets it load nothing. It shares the console's origin
 * only so that it can be filled and measured from here.
 * @param {string} markup
 */
function emailFrame(markup) {
  const fill = (/** @type {Event} */ event) => {
    const frame = /** @type {HTMLIFrameElement} */ (event.currentTarget);
    const inside = /** @type {(Window & typeof globalThis) | null} */ (frame.contentWindow);
    if (inside?.location.pathname === "/console/email.html") {
      inside.document.body.replaceChildren(inert(markup, inside));
      const fit = () => (frame.height = String(inside.document.documentElement.offsetHeight));
      new ResizeObserver(() => requestAnimationFrame(fit)).observe(frame);
      fit();
    }
  };
  return html`<iframe title="The email" sandbox="allow-same-origin" src="/console/email.html" @load=${fill}></iframe>`;
}

/**
 * Links only say where they lead: following one could count a click, or unsubscribe someone.
 * @param {string} markup
 * @param {Window & typeof globalThis} inside parses it, under the frame's policy
 */
function inert(markup, inside) {
  const email = DOMPurify(inside).sanitize(markup, {
    USE_PROFILES: { html: true },
    FORBID_TAGS: ["form", "area", "audio", "video", "source"],
    FORBID_ATTR: ["srcset", "background"],
    FORCE_BODY: true,
    RETURN_DOM_FRAGMENT: true,
  });
  for (const link of email.querySelectorAll("a")) {
    link.title = link.getAttribute("href") ?? "";
    link.removeAttribute("href");
  }
  for (const image of email.querySelectorAll("img:not([src^='data:'])")) {
    const alt = image.getAttribute("alt");
    const isTracker = image.getAttribute("width") === "1";
    image.replaceWith(isTracker ? "" : alt ? `[Image: ${alt}]` : "[Image] ");
  }
  return email;
}
