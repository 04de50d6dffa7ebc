import { expect } from 'vitest';
import { after, type Cases } from '../run-case';

const oslo = { longitude: 10.75, latitude: 59.91, member: 'oslo' };
const rome = { longitude: 12.5, latitude: 41.9, member: 'rome' };
const nearOslo = { longitude: expect.closeTo(10.75, 4), latitude: expect.closeTo(59.91, 4) };

const filled = after(({ r, a }) => r.geoadd(a, [oslo, rome]));

export const geo = {
  async geoadd({ r, a, is }) {
    await is(r.geoadd(a, 1, 2, 'x', 3, 4, 'y'), 2);
    await is(
      r.geoadd(a, 'XX', 'CH', [
        [5, 6, 'x'],
        [7, 8, 'none'],
      ]),
      1,
    );
  },
  geopos: filled(({ r, a, is }) => is(r.geopos(a, ['oslo', 'none']), [nearOslo, null])),
  geohash: filled(({ r, a, is }) =>
    is(r.geohash(a, 'oslo', 'none'), [expect.stringMatching(/^u4xs\w{7}$/), null]),
  ),
  geodist: filled(async ({ r, a, is }) => {
    await is(r.geodist(a, 'oslo', 'rome', 'km'), expect.closeTo(2007, -1));
    await is(r.geodist(a, 'oslo', 'none'), null);
  }),
  geosearch: filled(async ({ r, a, is }) => {
    await is(r.geosearch(a, 'FROMLONLAT', 12, 42, 'BYRADIUS', 5000, 'km', 'ASC'), ['rome', 'oslo']);
    await is(r.geosearch(a, 'FROMMEMBER', 'oslo', 'BYBOX', 1, 1, 'km', 'COUNT', 5, 'ANY'), ['oslo']);
  }),
  geosearchWith: filled(async ({ r, a, is }) => {
    const hash = await r.zscore(a, 'oslo');
    await is(r.geosearchWith(a, 'FROMMEMBER', 'oslo', 'BYRADIUS', 1, 'm', 'WITHHASH'), [
      { member: 'oslo', hash },
    ]);
    await is(
      r.geosearchWith(a, 'FROMMEMBER', 'oslo', 'BYRADIUS', 1, 'm', 'WITHCOORD', 'WITHDIST', 'WITHHASH'),
      [{ member: 'oslo', distance: 0, hash, position: nearOslo }],
    );
  }),
  geosearchstore: filled(({ r, a, b, is }) =>
    is(r.geosearchstore(b, a, 'FROMMEMBER', 'rome', 'BYRADIUS', 1, 'mi', 'STOREDIST'), 1),
  ),
  georadius: filled(({ r, a, is }) => is(r.georadius(a, 12, 42, 100, 'km'), ['rome'])),
  georadiusRo: filled(({ r, a, is }) => is(r.georadiusRo(a, 0, 0, 1, 'km'), [])),
  georadiusbymember: filled(({ r, a, is }) => is(r.georadiusbymember(a, 'oslo', 1, 'km'), ['oslo'])),
  georadiusbymemberRo: filled(({ r, a, is }) =>
    is(r.georadiusbymemberRo(a, 'oslo', 5000, 'km', 'DESC'), ['rome', 'oslo']),
  ),
} satisfies Cases;
