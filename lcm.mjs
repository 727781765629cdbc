#!/usr/bin/env node
// Runs lcm from a clone, installing and building it on first use. Installed commands and hooks run `lcm.cjs`.
import { createRequire } from "node:module";

createRequire(import.meta.url)("./launcher/launch.cjs").launch(process.argv.slice(2));
