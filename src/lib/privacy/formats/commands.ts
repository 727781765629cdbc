// Commands are found by pattern, not by the shell parser, because they also stand in prose, scripts and errors.

import { type Span, wordList } from "../../text.ts";
import { isPath, isStandIn, looksInvented } from "../literals.ts";
import { readValue, type Value } from "../values.ts";
import { endOf, type SecretFormat, textAt } from "./format.ts";

const QUOTED = String.raw`"(?:[^"\\]|\\[^]){0,4000}"|'[^']{0,4000}'`;
/** The rest of a command, up to an operator or the end of its line. Nothing follows it, so it never backtracks. */
const ARGUMENTS = String.raw`(?<arguments>(?:${QUOTED}|\\\r?\n|[^\n|;&]){0,4000})`;
const PROGRAM_START = String.raw`(?:(?<![\w./-])|(?<=bin/|\\n))`;

function literalAt(text: string, position: number): Value[] {
  const value = readValue(text, position);
  if (!value || isPath(value.text) || (!value.quote && value.text.startsWith("-"))) return [];
  const isQuotedDollar = value.quote === "'" && /^\$[a-z]/.test(value.text);
  return isStandIn(value.text) && !isQuotedDollar ? [] : [value];
}

/** Of `user:password`, the password; of `token:`, the token. */
function passwordPart(value: Value): Span[] {
  const colon = value.text.search(/[:%]/);
  if (colon < 0 || colon === value.text.length - 1)
    return value.text.length >= 16 && looksInvented(value.text) ? [value] : [];
  return isStandIn(value.text.slice(colon + 1)) ? [] : [{ start: value.start + colon + 1, end: value.end }];
}

/** `lead` is what stands before the secret among the program's arguments. */
type Row = [keywords: string, program: string, lead: string, sample: string, nearMiss: string];

const flag = (names: string): string => String.raw`\s(?:${names})(?:=|\s{1,8})`;
/** A one-letter flag, whose value may be joined to it. */
const short = (letters: string): string => String.raw`\s-[${letters}][ \t]{0,8}`;
const operand = (skipped: number): string => String.raw`^(?: +-\S+){0,6}(?: +[^\s-]\S*){${skipped}} +`;

// biome-ignore format: a table, one row a line
const PASSWORD_ARGUMENTS: Row[] = [
  ["mysql mariadb", String.raw`(?:mysql|mariadb)[\w-]{0,12}`, String.raw`\s-p(?!\d+:\d)`, "mysql -u root -p{alnum:12} shop", "mysql -u root -p shop"],
  ["sshpass", "sshpass", "^(?: +-v)? +-p *", "sshpass -p {alnum:12} ssh -p 2222 web1", "sshpass -e ssh -p 2222 web1"],
  ["login", "(?:docker|podman|buildah|skopeo|nerdctl|oras|crane|registry|az|oc|cf|fly) login", short("p"), "docker login -u ana -p {alnum:12}", "docker login && mkdir -p build"],
  ["redis-cli valkey-cli", "(?:redis|valkey)-cli", flag("-a|AUTH|auth|requirepass"), "redis-cli -h cache -a {alnum:12} ping", "redis-cli -p 6379 ping"],
  ["mongo cqlsh twine", "(?:mongo(?:sh|dump|restore|export|import)?|cqlsh|twine)", flag(String.raw`-p(?! +\d+:\d)`), "mongosh -u ana -p {alnum:12}", "docker run --name mongo -p 27017:27017 mongo"],
  ["sqlcmd bcp mosquitto_ ipmitool zip", "(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip)", short("P"), "sqlcmd -U sa -P {alnum:12}", "unzip -p site.zip index.html"],
  ["ldap -generic-password -internet-password", "(?:ldap(?:search|add|modify|delete|whoami|passwd)|security add-(?:generic|internet)-password)", flag("-w"), "ldapsearch -D cn=admin -w {alnum:12}", "ldapsearch -D cn=admin -W"],
  ["7z rar", "(?:7z[az]?|rar|unrar)", String.raw`\s-h?p`, "7z a -p{alnum:12} site.7z site", "7z a site.7z site"],
  ["ssh-keygen", "ssh-keygen", flag("-[NP]"), "ssh-keygen -t ed25519 -N {alnum:12}", 'ssh-keygen -t ed25519 -N ""'],
  ["openssl", "openssl", String.raw`\s-k |\spass:|^ passwd(?: -\w+){0,4} `, "openssl enc -aes256 -k {alnum:12}", "openssl rand -hex 32"],
  ["htpasswd", "htpasswd", String.raw`^(?: +-\w+){0,4} +-\w{0,4}b\w{0,4}(?: +\S+){1,2} +(?=\S+\s*$)`, "htpasswd -bc users ana {alnum:12}", "htpasswd -c users ana"],
  ["secret", "gh secret set", flag("-b|--body"), "gh secret set DEPLOY --body {alnum:12}", "gh secret set DEPLOY --repo ana/shop"],
  ["secret put-parameter", "(?:create secret|secretsmanager|keyvault secret set|ssm put-parameter)", String.raw`\s--from-literal[= ][\w.-]{1,100}=|${flag("--secret-string|--value")}`, "kubectl create secret generic db --from-literal=url={alnum:12}", "kubectl create secret generic db --from-file=url"],
  ["secret vault", "(?:secrets set|vault kv (?:put|patch))", String.raw`\s(?!-)[\w.-]{1,100}=`, "fly secrets set SIGNER={alnum:12}", "fly secrets set --help"],
  ["vault authtoken", "(?:vault login|vault operator unseal|ngrok config add-authtoken|ngrok authtoken)", String.raw`${operand(0)}(?=\S{16}|\S{0,16}\d)(?![\w-]{1,40}=\S)`, "vault login {alnum:24}", "vault login -method=oidc"],
  ["cargo nuget", "(?:cargo login|nuget push)", String.raw`^ +(?=\w{16})|${flag("-k")}`, "cargo login {alnum:32}", "cargo login first"],
  ["rabbitmqctl", "rabbitmqctl (?:add_user|change_password)", operand(1), "rabbitmqctl add_user ana {alnum:12}", "rabbitmqctl list_users"],
  ["convertto-securestring", "ConvertTo-SecureString", "^(?: -String)? (?=[\"'])", "ConvertTo-SecureString '{alnum:12}' -AsPlainText", "ConvertTo-SecureString $plain"],
  ["curl", "curl", String.raw`${flag("-b|--cookie")}(?=["']?[\w.-]{1,100}=)`, "curl -b 'sid={alnum:24}' https://example.com", "curl -b jar https://example.com"],
];

// biome-ignore format: a table, one row a line
const USER_ARGUMENTS: Row[] = [
  ["curl", "curl", String.raw`\s-[a-zA-Z]{0,6}[uU] {0,8}|${flag("--user|--proxy-user")}`, "curl -su ana:{alnum:12} https://example.com", "curl -u ana https://example.com"],
  ["--auth -a", "(?:https?|xh)(?= )", flag("-a|--auth"), "http -a ana:{alnum:12} example.com", "http -a ana example.com"],
  ["smbclient", "smbclient", short("U"), "smbclient -U ana%{alnum:12} //files/share", "smbclient -U ana //files/share"],
];

/** The literals that follow `lead` among the arguments that a match ends with. */
function literalsAfter(lead: RegExp, match: RegExpExecArray): Value[] {
  const given = match.groups?.arguments ?? "";
  const offset = endOf(match) - given.length;
  return [...given.matchAll(lead)].flatMap((found) => literalAt(match.input, offset + found.index + found[0].length));
}

function argumentFormat(
  [keywords, program, lead, sample, nearMiss]: Row,
  part: (value: Value) => Span[],
): SecretFormat {
  return {
    name: `Credential given to ${sample.split(" ", 2).join(" ")}`,
    keywords: wordList(keywords),
    pattern: String.raw`${PROGRAM_START}${program}(?:\.exe)?(?=\s)${ARGUMENTS}`,
    locate: (match) => literalsAfter(new RegExp(lead, "g"), match).flatMap(part),
    sample,
    nearMiss,
  };
}

/** Commands that read a credential from their input. */
const READER = [
  "--[a-z-]{0,20}(?:password|token|secret|key|pass)-stdin|--with-(?:token|api-key)|--passphrase-fd",
  String.raw`\bsudo(?: -\w{1,4}){0,4} (?:-[a-z]{0,3}S|--stdin)|-pass(?:in|out)? stdin`,
  String.raw`(?<![/\w])(?:chpasswd|passwd|smbpasswd|htpasswd|kinit|cryptsetup|secret-tool store|vault login|pass insert)\b`,
  String.raw`\bsecrets? (?:set|put|create|versions add)|\bvercel env add`,
].join("|");
const READER_KEYWORDS = wordList("stdin --with- pass sudo kinit cryptsetup secret vault vercel");

const ECHOED_WORD = new RegExp(String.raw`\s{1,8}(?:${QUOTED}|\\[^]|[^\s"']){1,4000}`, "y");

/** Every literal word that `echo` or `printf` is given, less options and formats. */
function echoedLiterals(match: RegExpExecArray): Value[] {
  const given = match.groups?.arguments ?? "";
  const offset = match.index + (match.groups?.program?.length ?? 0);
  const literals: Value[] = [];
  for (
    let at = 0, word = textAt(ECHOED_WORD, given, at);
    word;
    at += word.length, word = textAt(ECHOED_WORD, given, at)
  ) {
    const start = offset + at + word.length - word.trimStart().length;
    literals.push(...literalAt(match.input, start).filter(({ text }) => !/^(?:%s|\\n|[: ])+$/.test(text)));
    // A command substitution's words are code.
    if (/^\s*\$\(/.test(word)) break;
  }
  return literals;
}

const NEXT_IN_PIPE = /\|(?!\|)(?:\s|\\\r?\n){0,40}(?:[^\n|;&\\]|\\\r?\n){0,300}/y;

export const COMMAND_CREDENTIALS: SecretFormat[] = [
  ...PASSWORD_ARGUMENTS.map((row) => argumentFormat(row, (value) => [value])),
  ...USER_ARGUMENTS.map((row) => argumentFormat(row, passwordPart)),
  {
    name: "Credential through a pipe",
    signs: ["|"],
    keywords: READER_KEYWORDS,
    pattern: String.raw`\b(?<program>echo|printf|yes)(?= )${ARGUMENTS}`,
    locate: (match) =>
      new RegExp(READER).test(textAt(NEXT_IN_PIPE, match.input, endOf(match))) ? echoedLiterals(match) : [],
    sample: "echo {letters:14} | docker login -u ana --password-stdin",
    nearMiss: 'echo "$TOKEN" | gh auth login --with-token; echo 1 | sudo tee /proc/sys/vm/drop_caches',
  },
  {
    name: "Credential in a here-string",
    keywords: ["<<"],
    pattern: `(?:${READER})${ARGUMENTS}`,
    locate: (match) => literalsAfter(/<<< {0,8}/g, match),
    sample: "gh auth login --with-token <<< '{letters:14}'",
    nearMiss: "jq .name <<< '{}'",
  },
  {
    name: "Credential in a heredoc",
    keywords: ["<<"],
    pattern: String.raw`(?:${READER})[^\n|;&<]{0,200}<<-? ?["']?\w{1,40}["']?\r?\n\t{0,8}`,
    locate: (match) => literalAt(match.input, endOf(match)),
    sample: "docker login --password-stdin <<EOF\n{letters:14}\nEOF",
    nearMiss: "sort <<EOF\npears\nEOF",
  },
  {
    name: "Login encoded for a header",
    keywords: ["base64"],
    pattern: String.raw`\b(?:echo(?: -n)?|printf) (?=["']?[\w@.-]{1,100}:[^\s|]{1,200} ?\| ?base64\b)`,
    locate: (match) => literalAt(match.input, endOf(match)).flatMap(passwordPart),
    sample: "echo -n ana:{alnum:12} | base64",
    nearMiss: "echo -n hello | base64",
  },
];
