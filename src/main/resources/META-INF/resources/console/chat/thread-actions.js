/** What can be done to a whole thread: rename, export and delete it. */
import { path, request, send } from "../api.js";
import { counted } from "../format.js";
import { html } from "../libraries.js";
import { Action } from "../ui/action.js";
import { closeDialog, confirmThen, openDialog } from "../ui/dialog.js";
import { field, submitted } from "../ui/forms.js";
import { attempt } from "../ui/notice.js";
import { iconButton, saveAs } from "../ui/parts.js";
import { constraintsButton } from "./constraints.js";

/**
 * @param {Api.ThreadDetail} thread
 * @param {boolean} inspects whether the user may inspect its agent
 * @param {() => unknown} changed
 */
export function threadActions(thread, inspects, changed) {
  const { id, branches } = thread;
  const save = async () => saveAs(`${id}.json`, await (await request("GET", path`/v1/threads/${id}/export`)).blob());
  const remove = async () => {
    await send("DELETE", path`/v1/threads/${id}?branches=true`);
    location.hash = "#/chat";
  };
  const others =
    branches > 0 ? `, and so ${branches > 1 ? "are" : "is"} its ${counted(branches, "other version")}` : "";
  const question = {
    title: "Delete this thread?",
    text: `Its messages, prompts and results are gone for good${others}. Anything that its tools made elsewhere stays.`,
    verb: "Delete",
  };
  return html`
    ${iconButton("edit", "Rename the thread", () => rename(thread, changed))}
    ${inspects ? iconButton("download", "Export the thread", () => attempt(save)) : constraintsButton(id)}
    ${iconButton("trash", "Delete the thread", () => confirmThen(question, () => attempt(remove)))}
  `;
}

/**
 * @param {Api.Thread} thread
 * @param {() => unknown} changed
 */
function rename(thread, changed) {
  const saving = new Action();
  const save = submitted(({ title }) =>
    saving.run(async () => {
      await send("PATCH", path`/v1/threads/${thread.id}`, { title });
      closeDialog();
      changed();
    }),
  );
  const body = () => html`
    <form class="stack" @submit=${save}>
      ${field("Title", html`<input name="title" required autofocus maxlength="200" value=${thread.title} />`)}
      ${saving.problemView()}
      <div class="row end"><button class="primary">Rename</button></div>
    </form>
  `;
  openDialog({ title: "Rename this thread", body, narrow: true });
}
