import { REDACTED } from "./spans.ts";

/** Whatever lies in one of these is sensitive. */
const FOLDER =
  /(?:^|\/)\.(?:ssh|gnupg|aws|azure|password-store|secrets?|credentials)(?:\/|$)|\/\.config\/gcloud(?:\/|$)/;
/** So is what lies in one of these, unless it is source code. */
const DATA_FOLDER = /(?:^|\/)(?:secrets|credentials)\//;
const SOURCE_CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|c|h|cpp|vue|svelte|md|html|css)$/;

const ENV_FILE =
  /^\.env(?:rc)?(?:$|[.*_~-])|^\.(?:flaskenv|dev\.vars)|(?<!\b(?:process|meta|deno|bun|os|ctx|c|this|self|rails))\.env$/;
const LOGIN_FILE =
  /^(?:\.(?:npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|vault-token|s3cfg|boto|dockercfg|terraformrc)|[._]netrc)(?:$|[.*~])/;
const CREDENTIALS_FILE =
  /(?:^\.?|[._-])credentials(?:[._-][\w.-]{0,40})?\.(?:json|ya?ml|toml|ini|xml|csv|txt|db|enc|bak|properties)$|^\.?credentials\*?$/;
const SECRETS_FILE =
  /^(?:\.?secrets?|client_secret|service[_-]?account)[\w.-]{0,100}\.(?:json|ya?ml|toml|ini|txt)$|^kubeconfig$/;
const KEY_FILE =
  /^id_(?:rsa|dsa|ecdsa|ed25519)|^[\w*][^[\]]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars|tfstate)(?:\.bak)?$/;
const KNOWN_PLACE =
  /(?:^|\/)(?:\.docker\/config\.json|\.kube\/config|gh\/hosts\.yml|etc\/g?shadow|\.codex\/auth\.json|opencode\/(?:(?:mcp-)?auth\.json|opencode[\w.-]{0,40}\.db)|daemon\.token|sensitive-patterns\.txt|proc\/\w+\/environ)$/;

/** Every sensitive path holds one of these, so most commands need no closer look. */
const HINT =
  /env|ssh|gnupg|aws|azure|gcloud|secret|credentials|rc\b|pass|key|token|id_|service|kube|docker|shadow|sensitive|\.(?:p[e81fp]|jks|kdbx|ovpn|tf|cnf|s3cfg|boto|vars|codex)|hosts|opencode/i;

/** Longer than any file's name. */
const MAX_NAME_LENGTH = 255;

/** Whether a path, or a glob for one, leads to credentials. */
export function isSensitivePath(path: string): boolean {
  const normal = path.replaceAll("\\", "/").toLowerCase();
  if (FOLDER.test(normal) || KNOWN_PLACE.test(normal)) return true;
  if (DATA_FOLDER.test(normal) && !SOURCE_CODE.test(normal)) return true;
  const name = normal.slice(normal.lastIndexOf("/") + 1).slice(-MAX_NAME_LENGTH);
  return [ENV_FILE, LOGIN_FILE, CREDENTIALS_FILE, SECRETS_FILE, KEY_FILE].some((file) => file.test(name));
}

/** What may be a path: it also ends at `=`, `:`, `,` and `@`, as in `--env-file=.env` and `HEAD:.env`. */
const PATH_LIKE = /[^\s"'`;|&<>()=:,@]+/g;
/** A flag joined to its value (`-f.env`), and the end of `${FILE:-.env}`, of an escaped string or of a sentence. */
const AROUND_PATH = /^(?<before>-[a-zA-Z]?(?=[.~/]))?(?<path>.*?)(?<after>[\\}\].]{0,4})$/;
/** "credentials" is also a word. It is a file where a file is expected. */
const BEFORE_FILE =
  /(?:[<>=]|\b(?:cat|less|more|head|tail|bat|cp|mv|rm|source|vim?|nano|open|chmod|touch|tee|add|base64|stat|ls)(?: [\w.+-]{1,20}){0,3}) ?["']?$/;

/** The command with a mark in place of each sensitive path. Its quoting is untouched. */
export function maskSensitivePaths(command: string): string {
  if (!HINT.test(command)) return command;
  return command.replace(PATH_LIKE, (word, at: number) => {
    if (!HINT.test(word)) return word;
    const { before = "", path = "", after = "" } = AROUND_PATH.exec(word)?.groups ?? {};
    if (!isSensitivePath(path)) return word;
    const lead = command.slice(Math.max(0, at - 80), at);
    const isWebAddress = /https?:$/.test(lead) && !path.includes("/.");
    const isLastOperand = /\bgrep (?:-\S+ )*[^\s-]\S* $/.test(lead);
    const isWord = /^[a-z]+$/i.test(path) && !BEFORE_FILE.test(lead) && !isLastOperand;
    return isWebAddress || isWord ? word : before + REDACTED + after;
  });
}

export function touchesSensitivePath(command: string): boolean {
  return maskSensitivePaths(command) !== command;
}

/** How grep, diff and head say which file a line is from. */
const SOURCE_OF_LINE = /^(?:\+\+\+ |--- |==> )(\S{1,500})|^((?:[A-Z]:)?[^\s:]{1,500}):/gm;

/** Whether a tool's output shows lines of a sensitive file, as a search of a whole folder can. */
export function quotesSensitiveFile(output: string): boolean {
  for (const [, header, prefix] of output.matchAll(SOURCE_OF_LINE)) {
    if (isSensitivePath(header ?? prefix ?? "")) return true;
  }
  return false;
}
