import { wordList } from "../../text.ts";
import { looksRandom } from "../literals.ts";
import { ALNUM, anyLiteral, atLeast, BASE64, BASE64URL, endOf, HEX, type SecretFormat, WORD_START } from "./format.ts";

const UPPER = "[A-Z0-9]";
const WORD = String.raw`\w`;
const DOTTED = String.raw`(?:[\w=-]|\.(?=[\w-]))`;

/** Lengths are well under the providers' own: a token that was cut short is still worth hiding. */
type Row = [name: string, prefixes: string, body: string, sample: string, nearMiss: string];

const long = (characters: string): string => atLeast(16, characters);
const dotted = `${DOTTED}{20,8000}`;

/** Prefixes that no word contains: these are tokens wherever they stand. */
// biome-ignore format: a table, one row a line
const DISTINCT: Row[] = [
  ["GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", `${ALNUM}{16}${WORD}*`, "ghp_{alnum:36}", "ghp_token"],
  ["GitHub fine-grained token", "github_pat_", atLeast(22, WORD), "github_pat_{alnum:22}_{alnum:59}", "github_pat_name"],
  ["GitLab token", "glpat- gldt- glrt- glptt- glcbt- glft- gloas- glsoat- glimt- glagent-", `${DOTTED}{16,400}`, "glpat-{alnum:20}", "glpat-prefix"],
  ["Anthropic key", "sk-ant-", long(BASE64URL), "sk-ant-api03-{alnum:93}AA", "sk-ant-..."],
  ["Slack token", "xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-1-", atLeast(10, String.raw`[\w%-]`), "xoxb-{digits:12}-{digits:13}-{alnum:24}", "xoxb-style"],
  ["Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_", atLeast(10, ALNUM), "sk_live_{alnum:32}", "task_test_runner"],
  ["Webhook signing secret", "whsec_", long(BASE64), "whsec_{alnum:32}", "whsec_..."],
  ["Google API key", "AIza", atLeast(30, BASE64URL), "AIzaSy{alnum:33}", "AIzawl"],
  ["Google OAuth secret", "GOCSPX-", long(BASE64URL), "GOCSPX-{alnum:28}", "GOCSPX-..."],
  ["Google access token", "ya29.", dotted, "ya29.{alnum:90}", "ya29.txt"],
  ["PyPI token", "pypi-Ag", long(BASE64URL), "pypi-AgEIcHlwaS5vcmc{alnum:70}", "pypi-Agent"],
  ["RubyGems key", "rubygems_", atLeast(32, HEX), "rubygems_{hex:48}", "rubygems_version"],
  ["Docker token", "dckr_pat_ dckr_oat_", long(BASE64URL), "dckr_pat_{alnum:27}", "dckr_pat_..."],
  ["Shopify token", "shpat_ shpca_ shppa_ shpss_", long(ALNUM), "shpat_{hex:32}", "shpat_..."],
  ["DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", long(ALNUM), "dop_v1_{hex:64}", "dop_v1_api"],
  ["Linear key", "lin_api_ lin_oauth_", atLeast(24, ALNUM), "lin_api_{alnum:40}", "kotlin_api_version"],
  ["Atlassian token", "ATATT3 ATCTT3", long(String.raw`[\w=-]`), "ATATT3{alnum:120}={upper:8}", "ATATT3"],
  ["Sentry token", "sntrys_ sntryu_", long(String.raw`[\w+/=]`), "sntryu_{hex:64}", "sntrys_..."],
  ["Grafana token", "glsa_ glc_ey", atLeast(30, String.raw`[\w+/=]`), "glsa_{alnum:32}_{hex:8}", "glsa_check"],
  ["PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", dotted, "pscale_tkn_{alnum:43}", "pscale_pw_..."],
  ["Postman key", "PMAK-", long(BASE64URL), "PMAK-{hex:24}-{hex:34}", "PMAK-12"],
  ["Square token", "sq0atp- sq0csp-", long(BASE64URL), "sq0atp-{alnum:22}", "sq0atp-..."],
  ["Tailscale key", "tskey-", atLeast(24, BASE64URL), "tskey-auth-{alnum:12}-{alnum:32}", "tskey-auth"],
  ["age identity", "AGE-SECRET-KEY-1", long(UPPER), "AGE-SECRET-KEY-1{upper:58}", "AGE-SECRET-KEY-1..."],
  ["1Password token", "ops_ey", atLeast(40, String.raw`[\w+/=-]`), "ops_eyJ{alnum:200}", "devops_eye"],
  ["Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", `${DOTTED}{40,200}`, "dp.pt.{alnum:43}", "dp.st.size"],
  ["Brevo key", "xkeysib- xsmtpsib-", long(BASE64URL), "xkeysib-{hex:64}-{alnum:16}", "xkeysib-..."],
  ["New Relic key", "NRAK- NRII- NRIQ-", long(BASE64URL), "NRAK-{upper:27}", "NRAK-7"],
  ["CircleCI token", "CCIPAT_ CCIPRJ_", long(WORD), "CCIPAT_{alnum:22}_{hex:40}", "CCIPAT_..."],
  ["Supabase key", "sb_secret_", atLeast(22, BASE64URL), "sb_secret_{alnum:31}", "usb_secret_menu"],
  ["Fly.io token", "fm2_lJ fm1r_ fm1a_", atLeast(40, BASE64), "fm2_lJ{alnum:120}", "fm1a_radio"],
  ["Bedrock key", "ABSKQmVk bedrock-api-key-Ym", long(BASE64), "ABSKQmVk{alnum:120}", "bedrock-api-key-name"],
  ["AWS access key", "AKIA", atLeast(16, UPPER), "AKIA{upper:16}", "SLOVAKIA"],
];

/** Prefixes that a name could have too: these must start a word, and what follows must look random. */
// biome-ignore format: a table, one row a line
const AMBIGUOUS: Row[] = [
  ["OpenAI-style key", "sk-", long(BASE64URL), "sk-proj-{alnum:74}T3Blbk{letters:2}{alnum:74}", "sk-learn-pipeline-for-text-2"],
  ["npm token", "npm_", atLeast(20, ALNUM), "npm_{alnum:36}", "npm_package_version"],
  ["Hugging Face token", "hf_ api_org_", atLeast(20, ALNUM), "hf_{letters:34}", "hf_hub_download"],
  ["Model host key", "gsk_ xai- pplx- r8_ nvapi- csk- tgp_v1_ tvly- pcsk_ lsv2_ jina_ sk_", atLeast(24, BASE64URL), "gsk_{alnum:52}", "xai-explainability-toolkit-v2-demo"],
  ["Notion token", "ntn_ secret_", atLeast(32, ALNUM), "ntn_{digits:11}{alnum:35}", "secret_manager"],
  ["Hosting token", "sbp_ nfp_ vcp_ vck_ vca_ rnd_ napi_ HRKU- fo1_ pul- cfut_ cfat_", atLeast(24, BASE64URL), "sbp_{hex:40}", "napi_create_threadsafe_function"],
  ["Developer tool token", "figd_ sqp_ squ_ sqa_ bkua_ sgp_ phx_ ATBB AKCp cmVmdGtu", atLeast(24, BASE64URL), "figd_{alnum:40}", "phx_live_view_dashboard_layout"],
  ["Vault token", "hvs. hvb. hvr.", atLeast(20, BASE64URL), "hvs.{alnum:95}", "hvs.config"],
  ["SendGrid key", "SG.", `${BASE64URL}{16,32}\\.${long(BASE64URL)}`, "SG.{alnum:22}.{alnum:43}", "SG.inbound.rules"],
  ["Mailgun key", "key-", `${HEX}{32}\\b`, "key-{hex:32}", "key-value"],
  ["Databricks token", "dapi", atLeast(32, HEX), "dapi{hex:32}", "dapi-stained"],
  ["Mapbox secret", "sk.ey", dotted, "sk.eyJ{alnum:60}.{alnum:22}", "sk.eye"],
  ["Google refresh token", "1//0", atLeast(30, BASE64URL), "1//0{alnum:60}", "1//0"],
];

function distinct([name, prefixes, body, sample, nearMiss]: Row): SecretFormat {
  return {
    name,
    keywords: wordList(prefixes.toLowerCase()),
    pattern: anyLiteral(wordList(prefixes)) + body,
    sample,
    nearMiss,
  };
}

function ambiguous(row: Row): SecretFormat {
  const format = distinct(row);
  return {
    ...format,
    pattern: WORD_START + format.pattern,
    locate: (match) =>
      looksRandom(match[0]) || /[A-Za-z0-9]{30}/.test(match[0]) ? [{ start: match.index, end: endOf(match) }] : [],
  };
}

/** Tokens known by something other than a prefix and a run of characters. */
const SHAPED: SecretFormat[] = [
  {
    name: "JSON Web Token",
    keywords: ["eyj"],
    pattern: String.raw`${WORD_START}eyJ(?<![\w-]{40})[\w-]{8,4000}={0,2}(?:\.[\w=-]*){1,3}\.[\w-]*`,
    sample: "eyJ{alnum:33}.eyJ{alnum:60}.{alnum:43}",
    nearMiss: "keyJournalEntry.value.length",
  },
  {
    name: "AWS temporary key",
    keywords: ["asia"],
    pattern: String.raw`${WORD_START}ASIA${UPPER}{16}\b`,
    sample: "ASIA{upper:16}",
    nearMiss: "ASIA_PACIFIC_SOUTHEAST",
  },
  {
    name: "AWS secret beside its key id",
    keywords: ["akia", "asia"],
    pattern: String.raw`(?<![\w+/])[A-Za-z0-9+/]{40}(?![\w+/=])(?<=A[KS]IA${UPPER}{16}[^]{41,100})`,
    locate: (match) => (/^[0-9a-f]+$/.test(match[0]) ? [] : [{ start: match.index, end: endOf(match) }]),
    sample: "AKIA{upper:16},{alnum:40}",
    nearMiss: "Slovakia shipped in {hex:40}",
  },
  {
    name: "Microsoft Entra secret",
    keywords: ["q~"],
    pattern: String.raw`[\w.~-]{3}\dQ~[\w.~-]{31,34}`,
    sample: "{alnum:3}8Q~{alnum:34}",
    nearMiss: "git show FAQ~2",
  },
  {
    name: "Terraform Cloud token",
    keywords: [".atlasv1."],
    pattern: String.raw`${ALNUM}{14}\.atlasv1\.${long(BASE64URL)}`,
    sample: "{alnum:14}.atlasv1.{alnum:67}",
    nearMiss: "client.atlasv1.list",
  },
  {
    name: "Telegram bot token",
    keywords: [":aa"],
    pattern: String.raw`\d{8,12}:AA${atLeast(30, BASE64URL)}`,
    sample: "{digits:10}:AA{alnum:33}",
    nearMiss: "00:1B:44:AA:3A:B7",
  },
  {
    name: "Mailchimp key",
    keywords: ["-us1", "-us2", "-us3", "-us4", "-us5", "-us6", "-us7", "-us8", "-us9"],
    pattern: String.raw`\b${HEX}{32}-us\d{1,2}\b`,
    sample: "{hex:32}-us14",
    nearMiss: "cluster-us1",
  },
  {
    name: "Discord bot token",
    keywords: ["discord", "bot "],
    pattern: String.raw`\b[MNO][TjzD][\w-]{21,26}\.[\w-]{6}\.${atLeast(27, BASE64URL)}`,
    sample: "Bot MT{alnum:24}.{alnum:6}.{alnum:38}",
    nearMiss: "Bot MTProto.client.connect",
  },
];

export const PROVIDER_TOKENS: SecretFormat[] = [...DISTINCT.map(distinct), ...AMBIGUOUS.map(ambiguous), ...SHAPED];
