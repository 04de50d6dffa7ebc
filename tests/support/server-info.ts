import { admin } from './redis-cluster';

/** The number that follows `label` in INFO, as in `rejected_connections:` or `cmdstat_get:calls=`; 0 if it is absent. */
export async function infoNumber(server: { url: string }, label: string): Promise<number> {
  const info = String(await admin(server, ['INFO', 'everything']));
  return Number(new RegExp(`^${label}(\\d+(?:\\.\\d+)?)`, 'm').exec(info)?.[1] ?? 0);
}
