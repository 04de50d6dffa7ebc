import { expect } from 'vitest';
import { after, type Cases } from '../run-case';

const filled = after(({ r, a }) => r.armset(a, 0, 'x', 1, 3, 3, 1.5));

export const arrays = {
  arget: filled(async ({ r, a, is }) => {
    await is(r.arget(a, 0), 'x');
    await is(r.arget(a, 2), null);
  }),
  armget: filled(({ r, a, is }) => is(r.armget(a, [1, 2]), ['3', null])),
  argetrange: filled(({ r, a, is }) => is(r.argetrange(a, 1, 3), ['3', null, '1.5'])),
  arscan: filled(({ r, a, is }) => is(r.arscan(a, 2, 9, 'LIMIT', 5), [{ index: 3, value: '1.5' }])),
  async arlastitems({ r, a, is }) {
    await r.arinsert(a, 'x', 'y', 'z');
    await is(r.arlastitems(a, 2, 'REV'), ['z', 'y']);
  },
  argrep: filled(({ r, a, is }) =>
    is(r.argrep(a, '-', '+', 'EXACT', 'X', 'GLOB', '1*', 'OR', 'NOCASE'), [0, 3]),
  ),
  argrepWithValues: filled(({ r, a, is }) =>
    is(r.argrepWithValues(a, 0, 9, 'MATCH', '.', 'EXACT', 'none', 'OR'), [{ index: 3, value: '1.5' }]),
  ),
  arop: filled(async ({ r, a, is }) => {
    await is(r.arop(a, 0, 9, 'USED'), 3);
    await is(r.arop(a, 0, 0, 'XOR'), null);
  }),
  aropFloat: filled(({ r, a, is }) => is(r.aropFloat(a, 0, 9, 'SUM'), '4.5')),
  arlen: filled(({ r, a, is }) => is(r.arlen(a), 4)),
  arcount: filled(({ r, a, is }) => is(r.arcount(a), 3)),
  arnext: ({ r, a, is }) => is(r.arnext(a), 0),
  arinfo: filled(({ r, a, is }) =>
    is(r.arinfo(a, 'FULL'), expect.objectContaining({ count: 3, len: 4, avgSparseSize: expect.any(Number) })),
  ),
  arset: filled(({ r, a, is }) => is(r.arset(a, 1, ['p', 'q']), 1)),
  armset: filled(({ r, a, is }) => is(r.armset(a, { 0: 'p', 9: 'q' }), 1)),
  arinsert: ({ r, a, is }) => is(r.arinsert(a, ['x', 'y']), 1),
  async arring({ r, a, is }) {
    await is(r.arring(a, 2, ['x', 'y', 'z']), 0);
    await is(r.argetrange(a, 0, 1), ['z', 'y']);
  },
  arseek: filled(async ({ r, a, is }) => {
    await is(r.arseek(a, 7), 1);
    await is(r.arnext(a), 7);
  }),
  ardel: filled(({ r, a, is }) => is(r.ardel(a, [1, 2]), 1)),
  ardelrange: filled(async ({ r, a, is }) => {
    await is(r.ardelrange(a, 0, 0), 1);
    await is(
      r.ardelrange(a, [
        [0, 1],
        [3, 9],
      ]),
      2,
    );
  }),
} satisfies Cases;
