// The package, in Node. Its types are those of browser.js.

import { BaseEngine } from "./engine.js";
import { spawn } from "./node-thread.js";

export class Engine extends BaseEngine {
  constructor() {
    super(spawn);
  }
}
