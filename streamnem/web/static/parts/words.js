// Numbers and times as text.

export const number = (value) => value.toLocaleString("en");

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString("en", {
    dateStyle: "medium",
    timeStyle: "medium",
    hourCycle: "h23",
  });

/** Names can hold commas, so a dot parts them. */
export const joined = (items) => items.map((item, index) => [index > 0 && "\u00a0· ", item]);
