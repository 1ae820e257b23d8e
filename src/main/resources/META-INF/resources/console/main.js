import { show } from "./screen.js";
import { Shell } from "./shell.js";
import { ignoreSecondClicks } from "./ui/clicks.js";

ignoreSecondClicks();
const shell = new Shell();
addEventListener("hashchange", () => shell.navigate());
show(() => shell.view());
