/** The letters of `notify-keyspace-events`. */
export const EventClass = {
  generic: 'g',
  string: '$',
  list: 'l',
  set: 's',
  hash: 'h',
  zset: 'z',
  expired: 'x',
  stream: 't',
  miss: 'm',
  new: 'n',
  overwritten: 'o',
  typeChanged: 'c',
} as const;

export type EventClass = keyof typeof EventClass;

const ALL = 'g$lshzxetda';

/** The setting as CONFIG GET shows it, or undefined if it has a letter that the engine lacks. */
export function normalizeEventClasses(letters: string): string | undefined {
  if (/[^Ag$lshzxetdaKEmnoc]/.test(letters)) return undefined;
  const given = letters.replaceAll('A', ALL);
  const among = (choices: string): string => [...choices].filter((letter) => given.includes(letter)).join('');
  return (among(ALL) === ALL ? 'A' : among(`${ALL}noc`)) + among('KEm');
}

export class Notifier {
  readonly #publish: (channel: string, message: string) => void;
  #letters = '';

  constructor(publish: (channel: string, message: string) => void) {
    this.#publish = publish;
  }

  configure(letters: string): void {
    this.#letters = letters.replaceAll('A', ALL);
  }

  notify(db: number, key: string, eventClass: EventClass, event: string): void {
    const letters = this.#letters;
    if (letters === '' || !letters.includes(EventClass[eventClass])) return;
    if (letters.includes('K')) this.#publish(`__keyspace@${db}__:${key}`, event);
    if (letters.includes('E')) this.#publish(`__keyevent@${db}__:${event}`, key);
  }
}
