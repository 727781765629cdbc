import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { listFolder, readText } from "../../src/lib/files.ts";
import { sandbox } from "../support/sandbox.ts";

const COME_AND_GO = `
  const { mkdirSync, renameSync, writeFileSync } = require("node:fs");
  const { workerData: folder, parentPort } = require("node:worker_threads");
  mkdirSync(folder + ".away");
  writeFileSync(folder + ".away/record", "whole");
  parentPort.postMessage("ready");
  for (;;) {
    renameSync(folder + ".away", folder);
    renameSync(folder, folder + ".away");
  }`;

test("a file or folder that another process removes while it is read counts as missing", async () => {
  const folder = join(sandbox().home, "fleeting");
  const worker = new Worker(COME_AND_GO, { eval: true, workerData: folder });
  onTestFinished(() => worker.terminate());
  await once(worker, "message");

  const seen = new Set();
  for (let look = 0; look < 20_000 || seen.size < 4; look++) {
    seen.add(`text: ${readText(join(folder, "record"))}`).add(`names: ${listFolder(folder)}`);
  }
  expect([...seen].sort()).toEqual(["names: ", "names: record", "text: undefined", "text: whole"]);
});
