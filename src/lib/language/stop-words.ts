import { wordList, wordSet } from "../text.ts";

/** English words that carry grammar rather than a subject, with the pieces that contractions fall into. */
export const STOP_WORDS: ReadonlySet<string> =
  wordSet(`a about above after again against all also am an and any are aren as at be because been before being below between
  both but by can could couldn d did didn do does doesn doing don down during each else ever few for from further had
  hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn it its itself just
  ll m many me might more most much must my myself no nor not of off on once only or other our ours ourselves out over
  own please re s same shall she should shouldn so some such t than that the their theirs them themselves then there
  these they this those through to too under until up us ve very was wasn we were weren what when where whether which
  while who whom whose why will with would wouldn you your yours yourself yourselves`);

/** Words that frame a question ("remind me what you said lately") or fit any subject. They count, but little. */
export const VAGUE_WORDS: readonly string[] =
  wordList(`advice ago anything around ask back bit chat conversation current
  currently day discuss earlier feel find first get give go good great happen help idea interest kind know last lately
  like likely long look lot make mention month name need new often one previous really recall recent recently recommend
  remember remind say something soon sort start still suggest suggestion sure take talk tell thing think time tip total
  try type use want way week wonder year`);
