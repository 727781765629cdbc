import { stemmer } from "stemmer";

/** FTS5 leaves a longer word as it is. */
const LONGEST_STEMMED = 64;

/** A word's stem by Porter's algorithm, as in the search index: `caching`, `cached` and `caches` all give `cach`. */
export function stem(word: string): string {
  return word.length > LONGEST_STEMMED ? word : stemmer(word);
}

// Forms that no stemmer connects. Those that are mostly another word (left, bit, rose) are not listed.
const IRREGULAR = `become/became begin/began/begun bend/bent blow/blew/blown break/broke/broken bring/brought build/built
  buy/bought catch/caught child/children choose/chose/chosen come/came deal/dealt dig/dug draw/drew/drawn
  drink/drank/drunk drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
  fly/flew/flown foot/feet forbid/forbade/forbidden forget/forgot/forgotten freeze/froze/frozen get/got/gotten
  give/gave/given go/went/gone/goes grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held index/indices
  keep/kept know/knew/known lead/led learn/learnt lend/lent life/lives lose/lost make/made man/men matrix/matrices
  mean/meant meet/met mouse/mice override/overrode/overridden overwrite/overwrote/overwritten pay/paid person/people
  rebuild/rebuilt rerun/reran rewrite/rewrote/rewritten ride/rode/ridden run/ran say/said see/saw/seen seek/sought
  sell/sold send/sent shake/shook/shaken shoot/shot show/shown shrink/shrank/shrunk sing/sang/sung sit/sat sleep/slept
  speak/spoke/spoken spend/spent stand/stood steal/stole/stolen stick/stuck swim/swam/swum take/took/taken
  teach/taught tell/told think/thought throw/threw/thrown tooth/teeth understand/understood undo/undid/undone
  wake/woke/woken wear/wore/worn win/won woman/women write/wrote/written`;

let families: Map<string, string[]> | undefined;

/** The irregular forms of a word in lower case: `wrote` gives `write`, `wrote` and `written`. */
export function listIrregularForms(word: string): string[] {
  families ??= new Map(
    IRREGULAR.split(/\s+/)
      .map((family) => family.split("/"))
      .flatMap((forms) => forms.map((form) => [stem(form), forms] as const)),
  );
  return families.get(stem(word)) ?? [];
}
