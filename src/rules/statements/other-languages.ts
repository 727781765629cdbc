// The plain forms of always, never and from now on outside English. These languages mark an order in the verb, so the
// verb is what tells "usa siempre pnpm" from "siempre falla". Text is lower case, and Latin letters lose their accents.
import { CJK, hasLatinCue, withoutAccents } from "./cues.ts";
import { anyOf, pattern } from "./phrases.ts";

const FILLER = anyOf(`
  y, e, et, und, pero, mas, mais, aber, si, sim, oui, ja, no(?=,), nao(?=,), non, nein, ok, vale, tambien, ademas, tambem,
  aussi, auch, por favor, bitte, s'il (?:te|vous) plait, merci de, recuerda(?: que)?, lembre-se(?: de| que)?, importante?`);
const CLAUSE = pattern`(?:^|[,;:] | (?:y|e|et|und) )[-¡\d.) ]{0,4}(?:${FILLER}[,:]? ){0,3}`;

const IBERIAN_VERB = anyOf(`
  (?:us|utili[zc]|ejecut|execut|rod|corr|escrib|escrev|respond|habl|fal(?=e)|pregunt|pergunt|anad|agreg|adicion)(?:a|e|ar|er|ir|ue)(?:me)?,
  (?:cre|cri|actuali[zc]|atuali[zs]|revis|valid|document|evit|inclu|inclu[yi]|consult|commite?|trabaj|trabalh|test)(?:a|e|ar|ir),
  (?:sig|segu|prefier|prefir|coment|avis|confirm|formate|instal|nombr|dej|deix|le[ie]|mantenh|manteng)(?:a|e|ar|ir|ue)(?:me)?,
  verifi(?:ca|car|que), expli(?:ca|car|que), comprueba, prueba, haz, hacer, faca, fazer, pon, manten, manter, coloque`);
const IBERIAN_MUST = anyOf("debes, debemos, tienes que, hay que, (?:voce )?deve, devemos, quiero que, quero que");
const SPANISH_BAN =
  /(?:me |le |lo )?(?!(?:l[ao]s|mas|es|antes|nos|has|estas|haces|tienes|puedes|sabes)\b)[a-z]+[ae]s\b/;
// Most Portuguese imperatives end in -e, as do a few common verbs of report.
const PORTUGUESE_REPORT = anyOf(
  "\\w+ece, ocorre, existe, abre, consegue, esteve, teve, houve, pede, perde, some, recebe, sobe",
);
const PORTUGUESE_ORDER = pattern`(?!${PORTUGUESE_REPORT}|\w+mente\b)[a-z]{3,}e\b|${anyOf("mexa, suba, remova, assuma, leia, abra")}`;
const SPANISH_REPORT = anyOf("sale, tiene, hace, puede, viene, pude, dije, hice, tuve, quise, probe, vuelve, sucede");
const INFINITIVE = /[a-z]{2,}(?:ar|er|ir)\b/;
const IBERIAN = [
  pattern`${CLAUSE}(?:siempre|sempre|nunca|jamas|jamais) (?:me |se )?(?:${IBERIAN_VERB}|${IBERIAN_MUST}|${INFINITIVE})`,
  pattern`${CLAUSE}(?:${IBERIAN_VERB}|${IBERIAN_MUST}(?: \w+)?) (?:siempre|sempre|nunca)\b`,
  pattern`${CLAUSE}(?:sempre|nunca|jamais) (?:mais )?(?!${SPANISH_REPORT})${PORTUGUESE_ORDER}`,
  pattern`${CLAUSE}(?:nunca|jamas) (?:mas )?${SPANISH_BAN}`,
  pattern`${CLAUSE}(?:no ${SPANISH_BAN}|nao (?:use|faca)) (?:\w+ ){0,3}nunca\b`,
  pattern`${CLAUSE}(?:siempre|sempre) que .{3,80}, ${IBERIAN_VERB}`,
  anyOf(`
    a partir de (?:ahora|agora), de (?:ahora|aqui) en adelante, desde ahora, en lo sucesivo, de agora em diante,
    daqui (?:pra|para|em) (?:a )?(?:frente|diante)`),
];

const FRENCH_VERB = anyOf(`
  utilise, ecris, reponds, fais, mets, ajoute, verifie, demande, prefere, privilegie, pense, parle, suis, garde, teste,
  lance, execute, commente, documente, cree, respecte, [a-z]{3,}ez, faites`);
const FRENCH_REPORT = anyOf(
  "marche, fonctionne, charge, demarre, s'\\w+, se, repond, finit, termine, arrive, apparait, a, ai, est",
);
const FRENCH = [
  pattern`${CLAUSE}(?:${FRENCH_VERB}(?:-moi)?|il faut|tu dois|vous devez|on doit) toujours (?!pas\b)`,
  pattern`${CLAUSE}(?:toujours|ne jamais) (?!votre|notre|autre|hier)[a-z']{2,}(?:er|ir|re) `,
  pattern`${CLAUSE}(?:il |tu (?=ne dois))?(?:ne |n')(?!${FRENCH_REPORT})(?:\w+ ){1,2}jamais\b(?<!^il ne (?!faut)\w+ jamais)`,
  pattern`${CLAUSE}(?:desormais|a l'avenir)|dorenavant|a partir de maintenant`,
];

const GERMAN_VERB = anyOf(`
  (?:verwend|benutz|nutz|schreib|antwort|mach|frag|fuhr|fug|pruf|test|erstell|committ?|push|halt|acht|denk|arbeit)(?:e|en sie)?,
  (?:ander|losch|bearbeit|dokumentier|kommentier|formatier|aktualisier|installier|start|setz|lass)(?:e|en sie)?, nimm, sprich,
  lies, du (?:sollst|musst|darfst), wir (?:verwenden|nutzen|benutzen)`);
const GERMAN_ALWAYS = /(?:immer(?! noch| wieder| wenn| beim| nach| mehr| nur \d)|stets|niemals|nie)\b/;
const GERMAN_PAST = /ge[a-z]+en$|\b(?:ist|sind|war|wird|werden|hat|habe|haben|kommt)\b/;
const GERMAN = [
  pattern`${CLAUSE}${GERMAN_VERB} (?:\S+ ){0,3}?${GERMAN_ALWAYS}`,
  pattern`${CLAUSE}${GERMAN_ALWAYS}(?!.*\b${GERMAN_PAST}) (?:\S+ ){1,8}?[a-z]{3,}(?:en|ern|eln)(?:$|,)`,
  pattern`\bbitte ${GERMAN_ALWAYS}`,
  anyOf(
    "ab (?:jetzt|sofort), von (?:nun|jetzt) an, (?:in zukunft|(?:zu)?kunftig) (?:bitte|immer|nie|niemals|nur|keine)",
  ),
];

const CHINESE_CLAUSE = /(?:^|[，,；;：:、 ])(?:另外|还有|而且|并且|记住|記住|记得)?[请請你]{0,2}/;
const CHINESE_ORDER =
  /使用|用|要|不要|[别別]|不[能许許准]|先|保持|遵[循守]|[写寫]|[运運]行|[执執]行|添加|提交|[检檢]查|把|以/;
const CHINESE = [
  pattern`${CHINESE_CLAUSE}(?:[总總]是|始[终終]|永[远遠]|每次都)(?!用不|要等|提交失)${CHINESE_ORDER}`,
  pattern`${CHINESE_CLAUSE}(?:以[后後]|今[后後])(?!再|可能|[会會]|有|也[许許]).{0,20}?(?:都|[请請]|不要|[别別]|只|[记記]得|必[须須]|一律|用)`,
  pattern`${CHINESE_CLAUSE}(?:[绝絕][对對]?不(?:要|能|可)|[严嚴]禁|切勿)`,
  /[从從](?:[现現]在|今天?)(?:[开開]始|起|以[后後])|永[远遠](?:不要|[别別])|一律(?:使用|用)|每次.{1,15}[前后後]都要/,
  /用中文(?:回答|回[复覆]|交流)/,
];

const JAPANESE_REQUEST =
  /(?:ください|下さい|[てで](?:ね|ほしい|欲しい|くれ)?|こと|ように|ましょう|[うるす]な|せよ|しろ|禁止|お願い(?:します)?)(?:$|[、,])/;
const JAPANESE_WORK =
  /使|書|実行|テスト|コミット|プッシュ|ブランチ|コメント|ドキュメント|日本語|英語|[前後]に|commit|push|lint/;
// "…ようにして" and "…にして" ask for the product to be made so.
const JAPANESE_ALWAYS = /(?:(?<![非正異通日])常に|いつも(?!の|通り|どおり))(?!.*(?:にして|になる))/;
const JAPANESE = [
  pattern`(?:${JAPANESE_ALWAYS}|決して|今後(?!の)|これからは|以後は|次回から|次からは).{0,80}?${JAPANESE_REQUEST}`,
  pattern`^(?=.*${JAPANESE_WORK}).*(?:(?<![非正異通日])常に|必ず|毎回).{0,80}?${JAPANESE_REQUEST}`,
  /日本語で(?:回答|返答|応答|返信|答え|話し)/,
  /絶対に?.{0,40}?(?:ないで|ないこと|[うるす]な$|禁止)|(?:常に|今後は?|これからは).{0,40}(?:使う|使用する|使います|使用します|使用)$/,
];

const REPLIES = anyOf(
  "respond[ae]me, respond[ae], habla, hablame, fale, reponds, reponds-moi, parle, antworte, sprich",
);
const REPLY_LANGUAGE = pattern`${CLAUSE}${REPLIES} (?:\w+ )?(?:en espanol|em portugues|en francais|auf deutsch)`;

const LATIN_RULES = [...IBERIAN, ...FRENCH, ...GERMAN, REPLY_LANGUAGE];
const LATIN_EXCEPTION = anyOf(`
  por (?:ahora|enquanto|agora), (?:esta|desta|dessa) vez, hoy, hoje, todavia, ainda, pour (?:l'instant|le moment), cette fois,
  aujourd'hui, erstmal, vorerst, diesmal, heute, no te preocupes, nao se preocupe, no importa, tanto faz, peu importe, egal,
  funciona, falla, marche, botao, boton, bouton, pantalla, tela, ecran, (?:el|o) usuario, l'utilisateur`);
const CJK_EXCEPTION =
  /[吗嗎呢か]$|[为為]什[么麼]|[暂暫][时時]|[这這]次|本次|按[钮鈕]|[显顯]示|なぜ|今回|とりあえず|一旦|表示|ボタン|しまう|(?:される|出る)ので|てい(?:る|ます)/;

/** Whether a normalised sentence states a rule in Spanish, Portuguese, French, German, Chinese or Japanese. */
export function isRuleInOtherLanguage(words: string): boolean {
  if (CJK.test(words)) {
    return !CJK_EXCEPTION.test(words) && [...CHINESE, ...JAPANESE].some((rule) => rule.test(words));
  }
  const plain = withoutAccents(words);
  return hasLatinCue(plain) && !LATIN_EXCEPTION.test(plain) && LATIN_RULES.some((rule) => rule.test(plain));
}
