import { accessSync, constants, existsSync, mkdtempSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { errorMessage } from "../../../lib/errors.ts";
import type { Home } from "../../../lib/home.ts";
import { pluralize } from "../../../lib/text.ts";
import { type DoctorCheck, type Finding, fail, nameChecks, pass, warn } from "../check.ts";
import { wrongModes } from "../modes.ts";
import type { StoreSurvey } from "../survey.ts";

const MIB = 1024 * 1024;
const MAX_LISTED = 5;
const FIX = "Run `lcm doctor --fix`.";

export function storageChecks(home: Home, stores: StoreSurvey[], isQuick: boolean): DoctorCheck[] {
  // The file's name is a hash, which does not say whose it is.
  const faults = stores.flatMap(({ faults, path }) =>
    faults.map(({ message }) => ({ ...fail(message), details: path ? [`Project: ${path}`] : undefined })),
  );
  return nameChecks("Storage", {
    disk: disk(home),
    databases: faults.length
      ? faults
      : pass(`${isQuick ? "They open" : "Sound"} in ${pluralize(stores.length, "project")}.`),
    "set-aside": stores.flatMap((store) => store.setAside).map(setAside),
    "file-modes": modes(home),
  });
}

function disk(home: Home): Finding {
  let folder = home.root;
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
    accessSync(folder, constants.W_OK);
    const { blocks, bavail, bsize } = statfsSync(folder);
    // Some network file systems report no size at all.
    if (blocks > 0 && bavail * bsize < MIB) throw new Error("its disk is full");
    writeElsewhere();
    return pass(`${home.root} can be written.`);
  } catch (error) {
    const next = "Free some disk space, or check the folder's owner and your quota. The transcripts fill the gap.";
    return fail(`${home.root} cannot be written (${errorMessage(error)}).`, next);
  }
}

/** A quota or a limit on file size shows only in a write, and the data folder must stay as it is. */
function writeElsewhere(): void {
  const scratch = mkdtempSync(join(tmpdir(), "lcm-doctor-"));
  try {
    writeFileSync(join(scratch, "probe"), Buffer.alloc(MIB));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function setAside({ file, isRecovered }: StoreSurvey["setAside"][number]): Finding {
  if (isRecovered) return pass(`A damaged database has been replaced. ${file} is kept until \`lcm purge\`.`);
  const what = statSync(file).size ? "A corrupt database was set aside" : "A database was found deleted or emptied";
  return fail(`${what}, and capture goes on in a new one. What is left of it is in ${file}.`, FIX);
}

function modes(home: Home): Finding {
  const wrong = [...wrongModes(home)];
  if (wrong.length === 0) return pass("Only you can read lcm's files.");
  const octal = (mode: number): string => mode.toString(8).padStart(4, "0");
  return {
    ...warn(`Wrong permissions on ${pluralize(wrong.length, "file or folder", "files or folders")}.`, FIX),
    details: wrong
      .slice(0, MAX_LISTED)
      .map(({ path, mode, expected }) => `${path} has mode ${octal(mode)}, not ${octal(expected)}`),
  };
}
