import type { Setup } from "../../setup.ts";
import { mod } from "../mod/install.ts";
import { diagnose } from "./diagnose.ts";
import { install, uninstall } from "./install.ts";

export const setup: Setup = { install, uninstall, diagnose, mod };
