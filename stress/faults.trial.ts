import { existsSync, readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import {
  DAMAGE,
  doctor,
  holdLock,
  onFullDisk,
  recordedSession,
  setAsideFiles,
  texts,
} from "../test/recovery/support.ts";
import { contextOf, sandbox } from "../test/support/sandbox.ts";
import { dice, expectSound, METERED, report, sized } from "./trial.ts";

const [BEFORE, DURING, AFTER] = ["Always use tabs.", "Never commit to main.", "Never edit the vendor folder."];
const { pick } = dice("faults");
const durations = [];
let scenarios = 0;

afterAll(() => {
  const slowest = Math.round(Math.max(...durations));
  report(
    "Faults",
    `${scenarios} scenarios named by doctor and recovered from; slowest of ${durations.length} hooks ${slowest} ms`,
  );
});

/** A session that has learned one rule, and goes on through a fault. */
function scene() {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  const say = (rule) => written.user(rule) && live.prompt(rule);
  box.hook(say(BEFORE));

  const runHook = (payload, options) =>
    box.attempt(["hook"], { ...options, input: JSON.stringify({ cwd: box.project, ...payload }) });

  function goOn(run = runHook) {
    const others = [
      live.attempt("Bash", { command: "ls" }),
      live.ran("ls"),
      live.stop(),
      live.end(),
      live.start("resume"),
    ];
    for (const payload of [say(DURING), ...sized(others, [pick(others)])]) {
      const { status, stderr, output } = run(payload, METERED);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      const { ms } = JSON.parse(output[3]);
      expect(ms, payload.hook_event_name).toBeLessThan(1000);
      durations.push(ms);
    }
  }

  function expectRecovery() {
    box.hook(say(AFTER));
    const context = contextOf(box.hook(live.start("resume")));
    for (const rule of [BEFORE, DURING, AFTER]) expect(context).toContain(rule);
    expect(texts(box, "all")).toEqual([BEFORE, DURING, AFTER]);
    expectSound(box);
    scenarios++;
  }
  return { box, goOn, expectRecovery };
}

describe.each(["sidecarFile", "databaseFile"])("the %s", (which) => {
  test("locked", () => {
    const { box, goOn, expectRecovery } = scene();
    const release = holdLock(box[which]());
    goOn();
    expect(doctor(box).troubles).toContain(`${box[which]()} is locked`);
    release();
    expectRecovery();
  });

  const damages = Object.keys(DAMAGE);
  test.each(sized(damages, [pick(damages)]))("%s", (damage) => {
    const { box, goOn, expectRecovery } = scene();
    const file = box[which]();
    DAMAGE[damage](file);
    const ruined = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
    expect(doctor(box).troubles).toContain(`${file} is damaged`);
    goOn();
    expect(doctor(box).check("set-aside").message).toContain(setAsideFiles(file)[0]);
    expectRecovery();
    expect(doctor(box, "--fix").status).toBe(0);
    expect(setAsideFiles(file).map((kept) => readFileSync(kept).equals(ruined))).toEqual([true]);
  });
});

test("writes failing as on a full disk", () => {
  const { box, goOn, expectRecovery } = scene();
  goOn((payload, options) => onFullDisk(box, ["hook"], payload, options));
  expect(onFullDisk(box, ["doctor"]).stdout).toContain("cannot be written");
  expectRecovery();
  expect([box.sidecarFile(), box.databaseFile()].flatMap(setAsideFiles)).toEqual([]);
});
