#!/usr/bin/env node
// The `lcm` command. It is CommonJS because starting Node's ES module loader would cost every hook 5 ms.
require("./launcher/launch.cjs").launch(process.argv.slice(2));
