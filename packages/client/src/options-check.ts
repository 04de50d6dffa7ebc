import { UsageError } from './errors';
import { MAX_DELAY } from './timers';

/** A test for one option's value, and the words for what it accepts. */
export type Rule = readonly [accepts: (value: unknown) => boolean, expected: string];

export const aString: Rule = [(value) => typeof value === 'string', 'a string'];
export const aBoolean: Rule = [(value) => typeof value === 'boolean', 'true or false'];
export const aFunction: Rule = [(value) => typeof value === 'function', 'a function'];
export const anObject: Rule = [(value) => typeof value === 'object' && value !== null, 'an object'];
export const aSignal: Rule = [
  (value) => typeof (value as AbortSignal | null)?.addEventListener === 'function',
  'an AbortSignal',
];
export const milliseconds: Rule = [
  (value) => typeof value === 'number' && value > 0 && value <= MAX_DELAY,
  `a number of milliseconds above 0 and up to ${MAX_DELAY}`,
];

export function anInteger(min: number, max = Number.MAX_SAFE_INTEGER): Rule {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return [
    (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
    `a whole number ${range}`,
  ];
}

export function oneOf(...choices: unknown[]): Rule {
  return [(value) => choices.includes(value), choices.map((choice) => JSON.stringify(choice)).join(' or ')];
}

export function either(first: Rule, second: Rule): Rule {
  return [(value) => first[0](value) || second[0](value), `${first[1]}, or ${second[1]}`];
}

export type Rules<Options> = { readonly [Name in keyof Options]-?: Rule };

/**
 * Refuses unknown names and bad values, as a misspelt option would otherwise be a guard that is silently
 * off. Values stay out of the messages: one may be a password.
 */
export function checkOptions<Options extends object>(
  owner: string,
  options: Options,
  rules: Rules<Options>,
  hints: Readonly<Record<string, string>> = {},
): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new UsageError(`The options of ${owner} must be an object.`);
  }
  for (const name in options) {
    const value = options[name];
    if (value === undefined) continue;
    if (!Object.hasOwn(rules, name)) {
      const hint = Object.hasOwn(hints, name) ? hints[name] : `It takes ${Object.keys(rules).join(', ')}.`;
      throw new UsageError(`${owner} has no option "${name}". ${hint}`);
    }
    const rule = rules[name];
    if (!rule[0](value)) throw new UsageError(`The option "${name}" of ${owner} must be ${rule[1]}.`);
  }
}

/** Refuses arguments past the last that `usage` takes. They are most often options that it does not have. */
export function refuseSurplus(usage: string, surplus: readonly unknown[], hint = ''): void {
  if (surplus.some((arg) => arg !== undefined))
    throw new UsageError(`${usage} takes no further arguments or options.${hint}`);
}
