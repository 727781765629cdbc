import { type Span, wordList } from "../../text.ts";
import { isStandIn, looksInvented, looksRandom } from "../literals.ts";
import { readValue } from "../values.ts";
import { anyLiteral, atLeast, endOf, type SecretFormat, secretGroup } from "./format.ts";

const OUTSIDE_URL = String.raw`\s"\x60<>`;
const USER = `[^${OUTSIDE_URL}'/:[]{0,256}`;
const PORT = String.raw`(?:\d{1,5}|[$\{][\w{}]{1,40})[/?#,)']`;
/** People paste passwords unescaped, so `/` and `@` are allowed in one. The last `@` before the path ends it. */
const URL_PASSWORD = `(?:[^${OUTSIDE_URL}@/]{1,4000}|[^${OUTSIDE_URL}'@]{1,100})(?:@[^${OUTSIDE_URL}'@/,]{0,100}){0,4}`;

/** From a header's name to its value, in HTTP, JSON, YAML or a call such as `set("Cookie", "…")`. */
const HEADER_GAP = String.raw`(?:\\?["'\x60]\]?[ \t]{0,8}(?:=>|[:=,])|[ \t]?[:=])[ \t]{0,8}(?:\\?["'\x60])?`;
const SCHEME = "(?:bearer|basic|token|bot|apikey|api-key|key|negotiate|ntlm|oauth|ssws|splunk) {1,4}";
const CREDENTIAL = String.raw`[\w+/=~:|%-](?:[\w+/=~:|%!@#-]|\.(?=\w)){0,16000}`;
const COOKIE = String.raw`[\w.-]{1,100}=[^\s;"'\x60\\]{0,8000}`;

const WEBHOOKS = wordList(`hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/
  discord.com/api/webhooks/ discordapp.com/api/webhooks/ webhook.office.com/ outlook.office.com/webhook/
  hooks.zapier.com/hooks/catch/ api.vercel.com/v1/integrations/deploy/ api.netlify.com/build_hooks/
  open.feishu.cn/open-apis/bot/v2/hook/ infura.io/v3/ alchemy.com/v2/`);

function secretIf(accepts: (secret: string) => boolean): (match: RegExpExecArray) => Span[] {
  return (match) => (accepts(match.groups?.secret ?? "") ? secretGroup(match) : []);
}

const isLiteral = (secret: string): boolean => !isStandIn(secret);

function authorization(match: RegExpExecArray): Span[] {
  const { scheme, secret = "" } = match.groups ?? {};
  const isQuoted = /^authorization: /i.test(match[0]) && /["']/.test(match.input.charAt(endOf(match)));
  const isProse = /^(?:tokens?|auth\w*|headers?|scheme|credentials?|[a-z]{1,4})$/i.test(secret);
  return (scheme || isQuoted ? !isProse : looksInvented(secret)) && isLiteral(secret) ? secretGroup(match) : [];
}

function cookieValues(match: RegExpExecArray): Span[] {
  const cookies = match.groups?.cookies ?? "";
  const offset = endOf(match) - cookies.length;
  return [...cookies.matchAll(/([\w.-]{1,100}=)([^;]+)/g)]
    .filter(
      ([, name = "", value = ""]) => isLiteral(value) && !/^(?:path|domain|samesite|max-age|expires)=/i.test(name),
    )
    .map(({ index, 0: pair, 1: name = "" }) => ({
      start: offset + index + name.length,
      end: offset + index + pair.length,
    }));
}

export const WEB_CREDENTIALS: SecretFormat[] = [
  {
    name: "Password in a URL",
    keywords: ["://", ":\\/\\/"],
    pattern: String.raw`:(?://|\\/\\/)${USER}:(?!${PORT})(?<secret>${URL_PASSWORD})(?=@[\w[$\{/%<])`,
    locate: secretIf(isLiteral),
    sample: "postgres://shop:{alnum:14}@db.example.com:5432/shop",
    nearMiss: "http://localhost:5173/@vite/client",
  },
  {
    name: "Token as a URL's user",
    keywords: ["://"],
    pattern: String.raw`https?://(?<secret>[\w%.~+=-]{8,4000})(?=(?::[\w-]{0,20})?@)`,
    locate: secretIf((user) => user.length >= 20 || looksInvented(user)),
    sample: "https://{hex:40}@git.example.com/shop.git",
    nearMiss: "ssh://deploy-account@git.example.com/shop.git",
  },
  {
    name: "Password in a data source name",
    keywords: ["@tcp(", "@unix("],
    pattern: String.raw`\w:(?<secret>[^\s"'\x60:]{1,100})(?=@(?:tcp|unix)\()`,
    locate: secretIf(isLiteral),
    sample: "shop:{alnum:14}@tcp(db:3306)/shop",
    nearMiss: "%s:%s@tcp(db:3306)/shop",
  },
  {
    name: "Password in a pgpass line",
    keywords: [":5432:"],
    pattern: String.raw`:5432:[\w*-]{1,63}:[\w*.@-]{1,63}:(?<secret>[^\s"'\x60]{1,200})`,
    locate: secretIf(isLiteral),
    sample: "db.example.com:5432:shop:ana:{alnum:14}",
    nearMiss: "127.0.0.1:5432:5432",
  },
  {
    name: "Credential in a query string",
    keywords: ["sig=", "signature=", "code=", "session=", "sessionid=", "appid=", "ticket=", "hmac="],
    pattern: String.raw`[?&; ](?:[\w-]{0,20}signature|sig|code|j?session(?:id)?|appid|ticket|hmac)=(?<secret>${atLeast(12, String.raw`[\w%+/=.~-]`)})`,
    ignoreCase: true,
    locate: secretIf(looksRandom),
    sample: "https://files.example.com/a.zip?sv=2024&sig={alnum:44}",
    nearMiss: "https://example.com/errors?code=connection_refused",
  },
  {
    name: "Webhook address",
    keywords: WEBHOOKS,
    pattern: `${anyLiteral(WEBHOOKS)}(?<secret>${atLeast(16, String.raw`[\w/@-]`)})`,
    locate: secretGroup,
    sample: "https://hooks.slack.com/services/T{upper:10}/B{upper:10}/{alnum:24}",
    nearMiss: "https://hooks.slack.com/services/...",
  },
  {
    name: "Authorization header",
    keywords: ["authorization"],
    pattern: `authorization${HEADER_GAP}(?<scheme>${SCHEME})?(?<secret>${CREDENTIAL})`,
    ignoreCase: true,
    locate: authorization,
    sample: 'curl -H "Authorization: Basic {alnum:28}" https://api.example.com',
    nearMiss: 'curl -H "Authorization: Bearer $TOKEN" https://api.example.com',
  },
  {
    name: "Bearer token",
    keywords: ["bearer "],
    pattern: String.raw`\bbearer {1,4}`,
    ignoreCase: true,
    locate: (match) => {
      const value = readValue(match.input, endOf(match));
      return value && value.text.length >= 8 && looksInvented(value.text) ? [value] : [];
    },
    sample: "send Bearer {alnum:32}",
    nearMiss: "use Bearer authentication",
  },
  {
    name: "Cookie header",
    keywords: ["cookie"],
    pattern: `cookie${HEADER_GAP}(?<cookies>${COOKIE}(?:; ?${COOKIE}){0,100})`,
    ignoreCase: true,
    locate: cookieValues,
    sample: "Cookie: sid={alnum:26}; csrf={hex:16}",
    nearMiss: "Cookie: oatmeal with raisins",
  },
];
