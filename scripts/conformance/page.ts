import { type Plain, RawConnection } from '../../tests/support/raw-connection';

export const PAGE = new URL('../../docs/engine-compatibility.md', import.meta.url);

export const table = (heading: string[], rows: (string | number)[][]): string =>
  [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** The page with the text between a part's two markers replaced. */
export function withPart(page: string, part: string, text: string): string {
  const [start, end] = [`<!-- generated: ${part} -->`, `<!-- end: ${part} -->`];
  if (!page.includes(start) || !page.includes(end)) throw new Error(`The page needs ${start} and ${end}.`);
  return `${page.slice(0, page.indexOf(start))}${start}\n\n${text}\n\n${page.slice(page.indexOf(end))}`;
}

export async function ask(server: { url: string }, ...request: string[]): Promise<Plain> {
  const connection = await RawConnection.open(server);
  return connection.call(...request).finally(() => connection.close());
}

/** The commands and subcommands that Redis lists and the engine does not, apart from those of modules. */
export async function missingCommandsTable(engine: { url: string }, redis: { url: string }): Promise<string> {
  const known = new Set((await ask(engine, 'COMMAND', 'LIST')) as string[]);
  const missing = ((await ask(redis, 'COMMAND', 'LIST')) as string[])
    .filter((name) => !known.has(name) && (!name.includes('|') || known.has(name.split('|')[0] as string)))
    .sort();
  const groups = new Map<string, string[]>();
  for (const name of missing) {
    const [, fields] = (await ask(redis, 'COMMAND', 'DOCS', name)) as [string, string[]];
    const group = fields[fields.indexOf('group') + 1] as string;
    if (group !== 'module')
      groups.set(group, [...(groups.get(group) ?? []), `\`${name.replace('|', ' ').toUpperCase()}\``]);
  }
  return table(['Group', 'Commands'], [...groups].map(([group, names]) => [group, names.join(', ')]).sort());
}
