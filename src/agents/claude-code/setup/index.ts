import type { Setup } from "../../setup.ts";
import { diagnose } from "./diagnose.ts";
import { install, uninstall } from "./install.ts";

export const setup: Setup = { install, uninstall, diagnose };
