import { isStandIn, looksInvented, looksRandom } from "../literals.ts";
import { atLeast, matchEnd, type SecretFormat, secretIf, secretsInBody } from "./format.ts";

/** People paste passwords unescaped, so one ends only at the last `@`, or at one that a host's name plainly follows. */
const AT_HOST = String.raw`@(?:[\w[$\{/%<][^@\s]{0,300}(?![^\s])|[\w.-]{1,100}(?:\.[a-z]{2,12}|:\d{2,5})[/"',])`;
const PORT = String.raw`(?:\d{2,5}|\$\{\w{1,40}\}|\$?\{?[A-Za-z_]{0,20}(?:PORT|port)\}?)(?:[/"'\x60]|\?\w{1,40}=|[,\]]\(?[a-z]{2,12}:)`;

/** From a header's name to its value, in HTTP, JSON, YAML or a call such as `set("Cookie", "…")`. */
const HEADER_GAP = String.raw`(?:\\?["'\x60]\]?[ \t]{0,8}(?:=>|[:=,])|[ \t]?[:=])[ \t]{0,8}(?:\\?["'\x60])?`;
const SCHEME = "(?:bearer|basic|token|bot|apikey|api-key|key|negotiate|ntlm|oauth|ssws|splunk) {1,4}";
const CREDENTIAL = String.raw`(?<secret>[\w+/=~:|%-](?:[\w+/=~:|%!@#$^&*-]|\.(?=\w)){0,16000})`;
const COOKIE = String.raw`[\w.-]{1,100}=[^\s;"'\x60\\]{0,8000}`;

const isSpelledOut = (secret: string): boolean => !isStandIn(secret);

function isAuthorization(secret: string, match: RegExpExecArray): boolean {
  const isQuoted = /^authorization: /i.test(match[0]) && /["']/.test(match.input.charAt(matchEnd(match)));
  const isProse = /^(?:tokens?|auth\w*|headers?|scheme|credentials?|[a-z]{1,4})$/i.test(secret);
  return (match.groups?.scheme || isQuoted ? !isProse : looksInvented(secret)) && isSpelledOut(secret);
}

export const WEB_CREDENTIALS: SecretFormat[] = [
  {
    name: "Password in a URL",
    keywords: ["://", ":\\/\\/"],
    pattern: String.raw`:(?://|\\/\\/)[^\s"'\x60<>/:[]{0,256}:(?!${PORT})(?<secret>\S{1,1000}?)(?=${AT_HOST})`,
    locate: secretIf(isSpelledOut),
  },
  {
    name: "Token as a URL's user",
    keywords: ["://"],
    pattern: String.raw`https?://(?<secret>[\w%.~+=-]{8,4000})(?=(?::[\w-]{0,20})?@)`,
    locate: secretIf((user) => user.length >= 20 || looksInvented(user)),
  },
  {
    name: "Password in a data source name or a pgpass line",
    keywords: ["@tcp(", "@unix(", ":5432:"],
    pattern: String.raw`(?:\w:(?=[^\s:]{1,100}@(?:tcp|unix)\()|:5432:[\w*-]{1,63}:[\w*.@-]{1,63}:)(?<secret>(?:(?!@tcp\(|@unix\()[^\s"'\x60]){1,200})`,
    locate: secretIf(isSpelledOut),
  },
  {
    name: "Credential in a query string",
    keywords: ["sig=", "signature=", "code=", "session=", "sessionid=", "appid=", "ticket=", "hmac="],
    pattern: String.raw`[?&; ](?:[\w-]{0,20}signature|sig|code|j?sessionid|session(?!=\w{8}-)|appid|ticket|hmac)=(?<secret>${atLeast(12, String.raw`[\w%+/=.~-]`)})`,
    ignoreCase: true,
    locate: secretIf(looksRandom),
  },
  {
    name: "Authorization header",
    keywords: ["authorization", "bearer "],
    pattern: `(?:authorization${HEADER_GAP}(?<scheme>${SCHEME})?|bearer {1,4})${CREDENTIAL}`,
    ignoreCase: true,
    locate: secretIf(isAuthorization),
  },
  {
    name: "Cookie header",
    keywords: ["cookie"],
    pattern: `cookie${HEADER_GAP}(?<body>${COOKIE}(?:; ?${COOKIE}){0,100})`,
    ignoreCase: true,
    locate: secretsInBody(
      /[\w.-]{1,100}=(?<secret>[^;]+)/g,
      (value, [pair]) => isSpelledOut(value) && !/^(?:path|domain|samesite|max-age|expires)=/i.test(pair),
    ),
  },
];
