import { wordList } from "../text.ts";

/**
 * How firmly a name marks its value as a credential. A password may be any word; a token has some length; and a name
 * that often means something else (`key`, `auth`) counts only beside a value that looks random. One that is both "key" and
 * "password" (`clave`) is ambiguous, and counts beside any value that is no word.
 */
export type Marking = "password" | "token" | "ambiguous" | "doubtful";

/** "Password" in other languages. */
const FOREIGN_PASSWORDS = [
  ..."mật khẩu,كلمة المرور,كلمة السر,رمز عبور,kata sandi".split(","),
  ...wordList(`kennwort contraseña contrasena senha wachtwoord hasło haslo heslo lösenord losenord
  salasana parola κωδικός jelszó şifre sifre пароль 密码 密碼 密钥 口令 パスワード 비밀번호
  암호 adgangskode lozinka geslo סיסמה पासवर्ड รหัสผ่าน`),
];
/** "Key", "secret" and "token" in other languages. Most are everyday words too. */
const FOREIGN_TOKENS = wordList("clave chave chiave secreto segredo segreto schlüssel mdp ключ секрет токен");

/** Every name that marks a credential holds one of these. */
export const NAME_KEYWORDS = [
  ...wordList("key token secret pass pw credential creds auth _pat salt pepper mnemonic"),
  ...FOREIGN_TOKENS,
  ...FOREIGN_PASSWORDS,
  ...["pin ", "pin:", "pat "],
];

const oneOf = (list: string): RegExp => new RegExp(`^(?:${wordList(list).join("|")})$`);

const PASSWORD =
  /(?:password|passwd|passphrase|passcode|passwort|passord|depasse)$|^(?:(?:db|pg|ssh|smtp|mysql|admin|root|store|key|require|user)?(?:pass|pwd)|pw|passe|mnemonic)$/;
const TOKEN = /(?:token|secret|apikey)$|^(?:access|secret|private|priv|master|app|auth|license)key$/;
const DOUBTFUL = oneOf("key keys tokens secrets passwords credentials? creds auth pat pin salt pepper");

/** Before "key": it unlocks something. */
const UNLOCKING = oneOf(`api secret access private priv master signing encryption crypto decryption auth license licence
  client app application account service admin deploy subscription webhook hmac jwt aes shared write role consumer`);
/** Before "key", "token" or "pass": it is no credential. */
const HARMLESS = oneOf(`primary foreign sort partition cache storage public pub publishable idempotency hot shortcut
  row column object map dict lookup group query translation meta ctrl alt shift routing dedupe? unique index state
  next page continuation cancel cancellation eos bos pad unk sep cls mask start end stop design color max min num per
  first second single render shadow compiler lint tests? is has no host gpg`);
/** After the credential word: the value is a fact about the credential, or where to find it. */
const DESCRIBING = oneOf(`counts? files? path dir url uri endpoint names? type kind id ids arn ref length len size limit
  max min usage used budget cost ttl expiry expires expiration lifetime timeout field header param prefix suffix label
  format pattern regex policy rules? mode method provider source env var enabled required error message stdin fd cmd
  command helper index rate at in algorithm version code reset strength input prompt hint store domain host port user`);
/** After the credential word: it is still the credential. */
const VARIANT = oneOf(
  "value val raw plain b64 base64 base hex string str data old new prod production dev staging live",
);

/** After "password" in a sentence: the two words name one thing, as in "password manager". */
const COMPOUNDING = oneOf(`[a-z]+(?:[ts]ion|ment|ity|[ae]nce|ness|ator)s? logins? managers? grants? flows? forms? pages?
  screen box dialog modal toggle checks? checker changes? updates? entry recovery history vault storage hashes hasher
  encoder column links? email options? settings? parameter argument flag variable property attribute policies access
  support logic service module component feature lists? meter button fields resets prompts twice instead`);

/** Whether the word after a credential's name goes on naming something, and so is not the credential. */
export function continuesName(word: string): boolean {
  return [DESCRIBING, VARIANT, COMPOUNDING, PASSWORD, TOKEN, DOUBTFUL].some((words) => words.test(word.toLowerCase()));
}

function splitName(name: string): string[] {
  return name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
}

export function isEnvironmentName(name: string): boolean {
  return /^[A-Z_][A-Z0-9_]*$/.test(name);
}

/** `name` may be an identifier (`apiKey`) or words of a sentence ("API key"). */
export function classifyName(name: string): Marking | undefined {
  // npm's name for a login in base64.
  if (name === "_auth" || /токен$/i.test(name)) return "token";
  const lowered = name.toLowerCase();
  if (FOREIGN_PASSWORDS.some((word) => lowered.endsWith(word))) return "password";
  // Many languages put what the credential is for after it: `SENHA_BANCO`.
  const words = lowered.split(/[_-]/);
  if (!DESCRIBING.test(words.at(-1) ?? "")) {
    if (words.some((word) => FOREIGN_PASSWORDS.includes(word))) return "password";
    if (words.some((word) => FOREIGN_TOKENS.includes(word))) return name === name.toUpperCase() ? "token" : "ambiguous";
  }
  const parts = splitName(name);
  const at = parts.findLastIndex((part) => PASSWORD.test(part) || TOKEN.test(part) || DOUBTFUL.test(part));
  const [word, before = "", after] = [parts[at], parts[at - 1], parts.slice(at + 1)];
  if (word === undefined || after.some((part) => DESCRIBING.test(part))) return undefined;
  if (HARMLESS.test(before) && /^(?:keys?|tokens?|pass)$/.test(word)) {
    return /^tests?$/.test(before) ? (word === "token" ? "token" : "doubtful") : undefined;
  }
  const isEnvironment = isEnvironmentName(name);
  if (!isEnvironment && !after.every((part) => VARIANT.test(part))) return "doubtful";
  if (PASSWORD.test(word)) return "password";
  if (TOKEN.test(word) || (word === "key" && UNLOCKING.test(before))) return "token";
  return isEnvironment && after.length === 0 && /^(?:key|pat|auth|credentials?)$/.test(word) ? "token" : "doubtful";
}
