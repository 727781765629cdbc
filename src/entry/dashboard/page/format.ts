type Time = number | string | Date;

const LOCALE = "en-GB";
const DAY = new Intl.DateTimeFormat(LOCALE, { day: "numeric", month: "short", year: "numeric" });
const SHORT_DAY = new Intl.DateTimeFormat(LOCALE, { day: "numeric", month: "short" });
const CLOCK = new Intl.DateTimeFormat(LOCALE, { hour: "2-digit", minute: "2-digit" });

export const formatCount = (count: number): string => count.toLocaleString(LOCALE);

export const counted = (count: number, singular: string, plural = `${singular}s`): string =>
  `${formatCount(count)} ${count === 1 ? singular : plural}`;

/** With its year, unless that is this one. */
export function day(time: Time): string {
  const date = new Date(time);
  return (date.getFullYear() === new Date().getFullYear() ? SHORT_DAY : DAY).format(date);
}

export const clock = (time: Time): string => CLOCK.format(new Date(time));
export const dayAndClock = (time: Time): string => `${day(time)}, ${clock(time)}`;
