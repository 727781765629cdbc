/** Many longer texts would hold on to too much memory. */
const MAX_REMEMBERED_LENGTH = { many: 4000, one: 100_000 };

/** A pure function of a text, which keeps up to `count` answers. They are shared, so treat them as read-only. */
export function memoize<Answer>(work: (text: string) => Answer, count: number): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    if (text.length > MAX_REMEMBERED_LENGTH[count > 1 ? "many" : "one"]) return work(text);
    let answer = answers.get(text);
    if (answer === undefined) {
      answer = work(text);
      if (answers.size >= count) answers.clear();
      answers.set(text, answer);
    }
    return answer;
  };
}
