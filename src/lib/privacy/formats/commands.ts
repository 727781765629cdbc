// Commands are found by pattern, not by the shell parser, because they also stand in prose, scripts and errors.

import { type Span, wordList } from "../../text.ts";
import { isStandIn, looksInvented } from "../literals.ts";
import { isLiteral, readValue, type Value } from "../values.ts";
import { matchEnd, type SecretFormat, textAt } from "./format.ts";

const QUOTED = String.raw`"(?:[^"\\]|\\[^]){0,4000}"|'[^']{0,4000}'`;
/** The rest of a command, up to an operator or the end of its line. Nothing follows it, so it never backtracks. */
const ARGUMENTS = String.raw`(?<arguments>(?:${QUOTED}|\\\r?\n|[^\n|;&]){0,4000})`;
const PROGRAM_START = String.raw`(?:(?<![\w./-])|(?<=bin/|\\n))`;

function readLiteral(text: string, position: number): Value[] {
  const value = readValue(text, position);
  if (!value || (!value.quote && value.text.startsWith("-"))) return [];
  return isLiteral(value) ? [value] : [];
}

/** Of `user:password`, the password; of `token:`, the token. */
function findPassword(value: Value): Span[] {
  const colon = value.text.search(/[:%]/);
  if (colon < 0 || colon === value.text.length - 1)
    return value.text.length >= 16 && looksInvented(value.text) ? [value] : [];
  return isStandIn(value.text.slice(colon + 1)) ? [] : [{ start: value.start + colon + 1, end: value.end }];
}

/** `lead` is what stands before the secret among the program's arguments. */
type Row = [keywords: string, program: string, lead: string];

const flag = (names: string): string => String.raw`\s(?:${names})(?:=|\s{1,8})`;
/** A one-letter flag, whose value may be joined to it. */
const short = (letters: string): string => String.raw`\s-[${letters}][ \t]{0,8}`;
const operand = (skipped: number): string => String.raw`^(?: +-\S+){0,6}(?: +[^\s-]\S*){${skipped}} +`;

// biome-ignore format: a table, one row a line
const PASSWORD_ARGUMENTS: Row[] = [
  ["mysql mariadb", String.raw`(?:mysql|mariadb)[\w-]{0,12}`, String.raw`\s-p(?!\d+:\d)`],
  ["sshpass", "sshpass", "^(?: +-v)? +-p *"],
  ["login", "(?:docker|podman|buildah|skopeo|nerdctl|oras|crane|registry|az|oc|cf|fly) login", short("p")],
  ["redis-cli valkey-cli", "(?:redis|valkey)-cli", flag("-a|AUTH|auth|requirepass")],
  ["mongo cqlsh twine", "(?:mongo(?:sh|dump|restore|export|import)?|cqlsh|twine)", flag(String.raw`-p(?! +\d+:\d)`)],
  ["sqlcmd bcp mosquitto_ ipmitool zip", "(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip)", short("P")],
  ["ldap -generic-password -internet-password", "(?:ldap(?:search|add|modify|delete|whoami|passwd)|security add-(?:generic|internet)-password)", flag("-w")],
  ["7z rar", "(?:7z[az]?|rar|unrar)", String.raw`\s-h?p`],
  ["ssh-keygen", "ssh-keygen", flag("-[NP]")],
  ["openssl", "openssl", String.raw`\s-k |\spass:|^ passwd(?: -\w+){0,4} `],
  ["htpasswd", "htpasswd", String.raw`^(?: +-\w+){0,4} +-\w{0,4}b\w{0,4}(?: +\S+){1,2} +(?=\S+\s*$)`],
  ["secret", "gh secret set", flag("-b|--body")],
  ["secret put-parameter", "(?:create secret|secretsmanager|keyvault secret set|ssm put-parameter)", String.raw`\s--from-literal[= ][\w.-]{1,100}=|${flag("--secret-string|--value")}`],
  ["secret vault", "(?:secrets set|vault kv (?:put|patch))", String.raw`\s(?!-)[\w.-]{1,100}=`],
  ["vault authtoken", "(?:vault login|vault operator unseal|ngrok config add-authtoken|ngrok authtoken)", String.raw`${operand(0)}(?=\S{16}|\S{0,16}\d)(?![\w-]{1,40}=\S)`],
  ["cargo nuget", "(?:cargo login|nuget push)", String.raw`^ +(?=\w{16})|${flag("-k")}`],
  ["rabbitmqctl", "rabbitmqctl (?:add_user|change_password)", operand(1)],
  ["convertto-securestring", "ConvertTo-SecureString", "^(?: -String)? (?=[\"'])"],
  ["curl", "curl", String.raw`${flag("-b|--cookie")}(?=["']?[\w.-]{1,100}=)`],
];

// biome-ignore format: a table, one row a line
const USER_ARGUMENTS: Row[] = [
  ["curl", "curl", String.raw`\s-[a-zA-Z]{0,6}[uU] {0,8}|${flag("--user|--proxy-user")}`],
  ["--auth -a", "(?:https?|xh)(?= )", flag("-a|--auth")],
  ["smbclient", "smbclient", short("U")],
];

/** The literals that follow `lead` among the arguments that a match ends with. */
function readLiteralsAfter(lead: RegExp, match: RegExpExecArray): Value[] {
  const given = match.groups?.arguments ?? "";
  const offset = matchEnd(match) - given.length;
  return [...given.matchAll(lead)].flatMap((found) => readLiteral(match.input, offset + found.index + found[0].length));
}

function argumentFormat([keywords, program, lead]: Row, part: (value: Value) => Span[]): SecretFormat {
  return {
    name: `Credential given to ${program} after ${lead}`,
    keywords: wordList(keywords),
    pattern: String.raw`${PROGRAM_START}${program}(?:\.exe)?(?=\s)${ARGUMENTS}`,
    locate: (match) => readLiteralsAfter(new RegExp(lead, "g"), match).flatMap(part),
  };
}

/** Commands that read a credential from their input. */
const READER = [
  "--[a-z-]{0,20}(?:password|token|secret|key|pass)-stdin|--with-(?:token|api-key)|--passphrase-fd",
  String.raw`\bsudo(?: -\w{1,4}){0,4} (?:-[a-z]{0,3}S|--stdin)|-pass(?:in|out)? stdin`,
  String.raw`(?<![/\w])(?:chpasswd|passwd|smbpasswd|htpasswd|kinit|cryptsetup|secret-tool store|vault login|pass insert)\b`,
  String.raw`\bsecrets? (?:set|put|create|versions add)|\bvercel env add`,
].join("|");

/** Every literal word that `echo` or `printf` is given, less options, formats and the words of a command substitution. */
function readEchoedLiterals(match: RegExpExecArray): Value[] {
  const wordStart = /\s+/g;
  const substitution = match.index + `${match[0]} $(`.search(/\s\$\(/);
  let end = 0;
  return readLiteralsAfter(wordStart, match).filter((word) => {
    if (word.start < end || word.start > substitution) return false;
    end = word.end;
    return !/^(?:%s|\\n|[: ])+$/.test(word.text);
  });
}

const NEXT_IN_PIPE = /\|(?!\|)(?:\s|\\\r?\n){0,40}(?:[^\n|;&\\]|\\\r?\n){0,300}/y;

export const COMMAND_CREDENTIALS: SecretFormat[] = [
  ...PASSWORD_ARGUMENTS.map((row) => argumentFormat(row, (value) => [value])),
  ...USER_ARGUMENTS.map((row) => argumentFormat(row, findPassword)),
  {
    name: "Credential through a pipe",
    keywords: ["echo ", "printf ", "yes "],
    pattern: String.raw`\b(?:echo|printf|yes)(?= )${ARGUMENTS}`,
    locate: (match) =>
      match.input[matchEnd(match)] === "|" &&
      new RegExp(READER).test(textAt(NEXT_IN_PIPE, match.input, matchEnd(match)))
        ? readEchoedLiterals(match)
        : [],
  },
  {
    name: "Credential in a here-string",
    keywords: ["<<"],
    pattern: `(?:${READER})${ARGUMENTS}`,
    locate: (match) => readLiteralsAfter(/<<< {0,8}/g, match),
  },
  {
    name: "Credential in a heredoc",
    keywords: ["<<"],
    pattern: String.raw`(?:${READER})[^\n|;&<]{0,200}<<-? ?["']?\w{1,40}["']?\r?\n\t{0,8}`,
    locate: (match) => readLiteral(match.input, matchEnd(match)),
  },
  {
    name: "Login encoded for a header",
    keywords: ["base64"],
    pattern: String.raw`\b(?:echo(?: -n)?|printf) (?=["']?[\w@.-]{1,100}:[^\s|]{1,200} ?\| ?base64\b)`,
    locate: (match) => readLiteral(match.input, matchEnd(match)).flatMap(findPassword),
  },
];
