import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LcmError } from "../../src/lib/errors.ts";
import { createRedactor } from "../../src/lib/privacy/redact.ts";
import { SECRET_FORMATS } from "../../src/lib/privacy/secret-formats.ts";
import { everySecret, invent } from "../support/secrets.ts";

const redact = createRedactor([]);

// What stands between ‹ and › must become the mark, and nothing else may change.
const MARKED = String.raw`
export API_KEY=‹plum› && make
PGPASSWORD=‹swordfish› psql -h db
POSTGRES_PASSWORD=‹password› docker compose up
SIGNER_KEY="‹two words›" ./sign
KEY=‹abc123› ./run; echo done
TOKEN_GITHUB=‹abcdef› ./run
SECRET_KEY_BASE=‹abcdef› rails s
DB_PASS='‹$ecr3t!›' ./run
DB_PASS='‹it'\''s mine›' ./run
DB_PASSWORD=‹p@ss&w0rd;x(1)›
docker run -e "DB_PASSWORD=‹plum7›" -p 80:80 shop
echo $(TOKEN=‹plum77› ./whoami)
java -Dspring.datasource.password=‹plum› -jar shop.jar
{"apiKey": "‹plum›", "user": "ana"}
{"password":"‹a \"quoted\" one›","user":"ana"}
curl -d "{\"password\":\"‹plum7›\"}" example.com
{'client_secret': '‹plum›'}
os.environ["API_TOKEN"] = "‹plum›"
const accessToken: string = "‹plum›";
secret := "‹plum›"
'password' => '‹plum›',
if (password === "‹plum77›") {
connect(user="ana", password="‹plum›")
password: ‹swordfish›
  db_password: ‹swordfish› # change it
password = ‹swordfish›
**Password:** ‹Plum!tree›
user: ana, password: ‹plum77›, host: db
Server=db;User Id=sa;Password=‹Plum77›;Encrypt=true
AccountName=shop;AccountKey=‹{alnum:60}==›;EndpointSuffix=example.net
aws_secret_access_key = ‹/{alnum:20}/{alnum:18}›
aws configure set aws_secret_access_key ‹{alnum:40}›
//registry.example.com/:_authToken=‹{hex:32}›
ENV API_TOKEN ‹plum77›
set -gx API_TOKEN ‹plum77›
$env:API_KEY = "‹plum›"
process.env.JWT_SECRET || "‹plum77›"
<add key="ApiKey" value="‹plum›" />
{"name": "API_KEY", "value": "‹plum›"}
https://example.com/v1?api_key=‹plum77›&page=2
https://example.com/v1?key=‹{alnum:30}›&page=2
pip install -i https://ana:‹plum›@pypi.example.com/simple flask
redis://:‹plum›@cache:6379
postgres://ana@corp.example:‹p/ss@w#rd›@db/shop
curl -H 'X-Api-Key: ‹plumtree›' example.com
curl -H "PRIVATE-TOKEN: ‹plum77›" example.com
curl -H "Authorization: Bearer ‹plumtree›" example.com
curl -H "authorization: token ‹abc123›" example.com
{"Authorization": "Bearer ‹plum77›"}
curl -H "Cookie: a=‹b1›; sid=‹c2›" example.com
curl "https://example.com/?a=1&b=2" --user "ana:‹plum›"
curl -u ‹{alnum:24}›: example.com
deploy --password ‹plum› --verbose
deploy --password=‹plum› --verbose
deploy --client-secret '‹two words›'
keytool -list -storepass ‹plum77›
["deploy", "--token", "‹plum77›"]
mysql -e "select 1; select 2" -p'‹plum›' shop
/usr/bin/mysqldump -uroot -p‹plum› shop > shop.sql
echo "‹plum›" | sudo -S apt update
printf '%s' '‹plum›' | gh auth login --with-token
echo '‹root:plum›' | chpasswd
sudo -S ls <<< ‹plum›
the password is ‹swordfish›.
The password is "‹open sesame›", I think
my password is ‹correct horse battery staple›.
the admin password is: ‹Plum&tree7›
the wifi password's ‹plum77›
set the password to ‹plum77› and retry
the token is ‹abc123def›
the password is ‹summer.breeze›
the password  is ‹Spring›
our db password: ‹swordfish›, don't share it
use the password "‹swordfish›" there
my token is ‹swordfish-blue-horse›
deploy --token=‹abc.def.ghi›
password: ‹my_secret_password›
TOKEN=‹12345› ./run
npm config set _auth ‹plumtree›
curl -H "apikey: ‹plumtree›" -H "Authorization: ‹plumtree›" example.com
pip install --index-url https://‹tok123abc›@pypi.example.com/simple flask
the PIN is ‹4821›
ALTER ROLE shop WITH PASSWORD '‹plum›';
first line\n‹sk-{alnum:40}›\nthird
‹xxxxxxxxghp_{alnum:36}›
/tmp/‹ghp_{alnum:36}›/out
DB_PASSWORD=‹k9;Xq2mTz81›
DB_PASSWORD=‹k9;Xq2mTz81› ./run
пароль: ‹БерёзаКлён2031›
le mot de passe est ‹Prune77!›
pay with ‹4111 1111 1111 1111›, not 4111 1111 1111 1112
my seed phrase is ‹ripple walnut ozone fabric tunnel gossip ladder shrimp velvet orbit canyon mimic›.
(the password is ‹plum(7)x›)
`;

const HARMLESS = `
git revert {hex:40} && git show {hex:7}
request {hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12} failed
"integrity": "sha512-{alnum:86}=="
token_count=5 max_tokens: 4096 input_tokens=1200000 MAX_TOKENS=4096
function login(user: string, password: string, token?: Token) {
  password: string;
  apiKey: config.apiKey,
  secret: Option<String>,
const token = await getToken();
token = request.headers["x"]
self.api_key = api_key
connect(password=db_password, token=token)
TOKEN=$TOKEN API_KEY="$API_KEY" SECRET=$(vault read x) ./run
TOKEN= make test
API_KEY=<your-key> API_TOKEN=... PASSWORD=**** SECRET=your_secret_here
TOKEN_FILE=/run/token PWD=/srv/shop PRIMARY_KEY=id SORT_KEY=name
<li key={item.id}> sorted(rows, key=len) {"key": "value"}
const STORAGE_KEY = "theme";
mkdir -p build && ssh -p 2222 web1 && docker run -p 8080:80 -u 1000:1000 shop
find /var/lib/mysql -print
grep "password=" src && echo "done"
input("Password: ").strip() + "x"
--- PASS: TestLogin2 (0.01s)
pass: 12, fail: 0
bypass=always compass: north monkey=banana keyboard: qwerty
"passwordError": "Too short", "password": "Enter your password"
The key is consistency. The secret is lockBudget. Key: practice every day.
The password is incorrect. The password is too short. The password is case-sensitive.
the password is at least 12 characters, and the password is hashed with bcrypt
The password's length is checked
never commit the API key or the password to git
the API key is in Vault and the token is GITHUB_TOKEN
use the --token flag, or pass --password to it
Authorization: required for all routes
git@example.com:ana/shop.git http://localhost:3000/a?mail=ana@example.com
task-list-component-with-long-name risk-assessment-for-2024-q3
echo "hello" | sudo tee /etc/motd
`;

const linesOf = (table) => table.trim().split("\n");

test.each(linesOf(MARKED))("redacts %s", (template) => {
  const { text } = invent(template);
  expect(redact(text.replace(/[‹›]/g, ""))).toBe(text.replace(/‹.*?›/g, "[REDACTED]"));
});

test.each(linesOf(HARMLESS))("keeps %s", (template) => {
  const { text } = invent(template);
  expect(redact(text)).toBe(text);
});

test("an empty value does not take the next line", () => {
  expect(redact("API_KEY=\nPORT=3000\npassword:\n  minLength: 8")).toBe(
    "API_KEY=\nPORT=3000\npassword:\n  minLength: 8",
  );
});

test("a quoted value may span lines", () => {
  expect(redact('SECRET="one\ntwo"\nPORT=1')).toBe('SECRET="[REDACTED]"\nPORT=1');
});

test("a secret of megabytes goes whole", () => {
  const long = "a1B".repeat(1_000_000);
  expect(redact(`TOKEN=${long} ghp_${long} end`)).toBe("TOKEN=[REDACTED] [REDACTED] end");
});

test("redacting twice equals redacting once, and the result is well formed", () => {
  const piece = fc.oneof(
    fc.constantFrom(...everySecret().map(({ text }) => text)),
    fc.constantFrom(...SECRET_FORMATS.flatMap(({ keywords }) => keywords)),
    fc.constantFrom(..."= : \" ' ` \\ @ | ; $ [REDACTED] [ ] is -p 😀 \ud83d".split(" "), " ", "\n"),
    fc.string({ maxLength: 8 }),
  );
  const redactors = [redact, createRedactor(["[A-Z]{4}", String.raw`\]\w`, "x*"])];
  const property = fc.property(fc.array(piece, { maxLength: 10 }), fc.constantFrom(...redactors), (pieces, run) => {
    const once = run(pieces.join(""));
    expect(run(once)).toBe(once);
    expect(once.isWellFormed()).toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const ALPHANUMERIC = `${LETTERS}${LETTERS.toUpperCase()}0123456789`;

/** The same 1,000 values on every run. */
function draw(alphabet, minLength, maxLength) {
  const characters = [...alphabet];
  return Array.from({ length: 1000 }, (_, seed) => {
    const length = minLength + (seed % (maxLength - minLength + 1));
    const bytes = createHash("shake256", { outputLength: length }).update(`${seed}${alphabet}`).digest();
    return [...bytes].map((byte) => characters[byte % characters.length]).join("");
  });
}

describe.each([
  ["Django's alphabet", `${LETTERS}0123456789!@#$%^&*(-_=+)`],
  ["both cases and symbols", `${ALPHANUMERIC}!@#$%^&*(-_=+)`],
  ["the shell's operators", `${ALPHANUMERIC}|&<>?~[]{}`],
  ["Cyrillic", "абвгдеёжзиклмнопрстуфАБВГДЕЖЗИК0123456789!#%"],
])("a labelled value in %s goes whole", (_, alphabet) => {
  test.each([
    "SECRET_KEY=§",
    "run SECRET_KEY=§ ./serve",
    "password: §",
    "my password is § if you need it",
    "postgres://ana:§@db.example.com/shop",
  ])("%s", (template) => {
    const [before, after] = template.split("§");
    const leaks = draw(alphabet, 12, 50).filter(
      (value) => redact(before + value + after) !== `${before}[REDACTED]${after}`,
    );
    expect(leaks.join(" ")).toBe("");
  });
});

test.each([
  ["base62", ALPHANUMERIC],
  ["base64", `${ALPHANUMERIC}+/`],
  ["base64url", `${ALPHANUMERIC}-_`],
  ["base36", `${LETTERS}0123456789`],
])("an unlabelled token in %s goes whole, 995 times in 1,000 or more", (_, alphabet) => {
  const leaks = draw(alphabet, 28, 64).filter((token) => redact(`try ${token} now`) !== "try [REDACTED] now");
  expect(leaks.length, leaks.join(" ")).toBeLessThanOrEqual(5);
});

describe("the user's patterns", () => {
  test.each([
    [String.raw`ACME-\d+`, "see ACME-12 and ACME-3", "see [REDACTED] and [REDACTED]"],
    ["(?i)falcon", "Project FALCON", "Project [REDACTED]"],
    [String.raw`(?<id>\u00e9+)`, "café 😀é", "caf[REDACTED] 😀[REDACTED]"],
    [String.raw`(?<=badge )\d+`, "badge 12, room 12", "badge [REDACTED], room 12"],
    ["^corp-.*$", "one\ncorp-a\ntwo", "one\n[REDACTED]\ntwo"],
    ["z*", "a zz b", "a [REDACTED] b"],
    ["RED|ACT.*", "RED and TOKEN=plum77 stay", "[REDACTED] and TOKEN=[REDACTED] stay"],
    ["(a|a)*$b", `${"a".repeat(5000)}!`, `${"a".repeat(5000)}!`],
  ])("%s", (pattern, text, expected) => {
    expect(createRedactor([pattern])(text)).toBe(expected);
  });

  test("one whose every match reads to the end hides what it has no time to search", () => {
    const redacted = createRedactor(["x.*y|x"])("x ".repeat(50_000));
    expect(redacted).toMatch(/^(\[REDACTED\] )+\[REDACTED\]$/);
  });

  test.each([
    ["falcon-(77", "missing closing )"],
    ["falcon(?=77)", "lookahead"],
    [String.raw`falcon(7)\1`, "backreference"],
    ["falcon".repeat(200), "1,000 characters"],
  ])("a refusal gives the cause, and only the start of the pattern (%#)", (pattern, cause) => {
    expect(() => createRedactor([pattern])).toThrow(LcmError);
    expect(() => createRedactor([pattern])).toThrow(cause);
    expect(() => createRedactor([pattern])).toThrow(/pattern "fal\w{0,3}…"(?!.*falcon)/);
  });
});
