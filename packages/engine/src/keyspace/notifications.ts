/** The letters of `notify-keyspace-events`. */
export const EventClass = {
  generic: 'g',
  string: '$',
  list: 'l',
  set: 's',
  hash: 'h',
  zset: 'z',
  expired: 'x',
  evicted: 'e',
  stream: 't',
  miss: 'm',
  new: 'n',
  overwritten: 'o',
  typeChanged: 'c',
} as const;

export type EventClass = keyof typeof EventClass;

const ALL = 'g$lshzxetda';

export const areEventClasses = (letters: string): boolean => /^[Ag$lshzxetdaKEmnoc]*$/.test(letters);

/** The setting as CONFIG GET shows it. Like Redis, it leaves out n, o and c next to A. */
export function showEventClasses(letters: string): string {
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

  get isOn(): boolean {
    return this.#letters !== '';
  }

  configure(letters: string): void {
    this.#letters = letters.replaceAll('A', ALL);
  }

  notify(db: number, key: string, eventClass: EventClass, event: string): void {
    const letters = this.#letters;
    if (!this.isOn || !letters.includes(EventClass[eventClass])) return;
    if (letters.includes('K')) this.#publish(`__keyspace@${db}__:${key}`, event);
    if (letters.includes('E')) this.#publish(`__keyevent@${db}__:${event}`, key);
  }
}
