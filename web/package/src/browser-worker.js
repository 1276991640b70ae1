import { runner } from "./runner.js";
import { download } from "./wasm.js";

const run = runner(
  () => download(new URL("./sumito.wasm", import.meta.url)),
  (message) => postMessage(message),
);
addEventListener("message", ({ data }) => run(data));
