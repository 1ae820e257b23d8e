/** The frame around every page, and which page is in it. */
import { access } from "./api.js";
import { ChatPage } from "./chat/page.js";
import { ThreadList } from "./chat/thread-list.js";
import { WelcomePage } from "./chat/welcome.js";
import { label } from "./format.js";
import { html, keyed, nothing } from "./libraries.js";
import { addressOf, currentRoute } from "./routes.js";
import { focusOn, redraw } from "./screen.js";
import { menuSections } from "./sections.js";
import { SignIn } from "./sign-in.js";
import { loadSite, site } from "./site.js";
import { dialogView } from "./ui/dialog.js";
import { icon, strokes } from "./ui/icons.js";
import { Loaded } from "./ui/loaded.js";
import { noticeView, notify } from "./ui/notice.js";

export class Shell {
  #menuOpen = false;
  /** @type {Page | undefined} */
  #page;
  /** @type {ThreadList | undefined} */
  #threads;
  #signIn = new SignIn(() => void this.#site.reload());
  #site = new Loaded(async () => {
    await loadSite();
    this.#threads = new ThreadList();
    this.#open();
    return site;
  });

  navigate() {
    this.#menuOpen = false;
    notify("");
    this.#open();
    void this.#threads?.reload();
    focusOn(currentRoute().section === "chat" ? "#message" : "main");
  }

  #open() {
    if (!this.#threads) {
      return;
    }
    const { section, id } = currentRoute();
    this.#page?.close?.();
    const listed = menuSections().find((each) => each.section === section);
    this.#page = listed?.open(id) ?? (id ? new ChatPage(id, this.#threads) : new WelcomePage());
    redraw();
  }

  view() {
    if (access.locked) {
      document.title = "Sign in · Pleat";
      return this.#signIn.view();
    }
    document.title = this.#page ? `${this.#page.title} · Pleat` : "Pleat";
    return this.#page ? this.#frame(this.#page) : html`<main class="centred">${this.#site.view(() => nothing)}</main>`;
  }

  /** @param {Page} page */
  #frame(page) {
    return html`
      <div class="shell ${this.#menuOpen ? "menu-open" : ""}">
        <header class="masthead spread">
          <button class="skip" @click=${() => focusOn("main")}>Skip to the page</button>
          <a class="wordmark" href="#/chat"><img src="/console/pleat.svg" alt="" />Pleat</a>
          <button class="quiet menu" aria-label="Menu" aria-expanded=${this.#menuOpen} @click=${this.#toggleMenu}>
            ${icon(this.#menuOpen ? "close" : "menu")}
          </button>
        </header>
        <nav class="sidebar stack" aria-label="Console" @click=${this.#closeMenuAfterLink}>
          ${sections()} ${this.#threads?.view()} ${aboutServer()}
        </nav>
        ${keyed(page, html`<main tabindex="-1">${page.view()}</main>`)}
      </div>
      ${dialogView()} ${noticeView()}
    `;
  }

  #toggleMenu = () => {
    this.#menuOpen = !this.#menuOpen;
    redraw();
  };

  /** A link to the current page causes no navigation, so the menu has to be closed here. */
  #closeMenuAfterLink = (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.closest("a")) {
      this.#menuOpen = false;
      redraw();
    }
  };
}

function sections() {
  const { section, id } = currentRoute();
  const added = menuSections();
  const isNewChat = !id && !added.some((each) => each.section === section);
  return html`
    <ul class="sections">
      <li><a href="#/chat" aria-current=${isNewChat ? "page" : nothing}>${icon("chat")}New chat</a></li>
      ${added.map(
        (each) => html`
          <li>
            <a href=${addressOf(each.section)} aria-current=${each.section === section ? "page" : nothing}>
              ${strokes(each.icon)}${label(each.section)}
            </a>
          </li>
        `,
      )}
    </ul>
  `;
}

function aboutServer() {
  const { playbook, model } = site.server;
  return html`
    <div class="about muted">
      ${
        site.user.onlyChats
          ? nothing
          : playbook
            ? html`<p><b>Playbook model</b> A scripted stand-in, not a language model.</p>`
            : html`<p><b>Model</b> ${model ?? "None is set."}</p>`
      }
      ${site.packs.map((pack) => pack.aboutNote?.())}
      ${access.mode === "jwt" ? html`<p><b>Signed in as</b> ${site.user.id}</p>` : nothing}
      ${access.mode === "none" ? nothing : html`<button class="small" @click=${signOut}>Sign out</button>`}
    </div>
  `;
}

/** Loads the page afresh, so that nothing of this user's stays in memory. */
function signOut() {
  sessionStorage.clear();
  location.replace("/");
}
