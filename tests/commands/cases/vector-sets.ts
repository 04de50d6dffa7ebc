import { expect } from 'vitest';
import { after, type Cases } from '../run-case';
import { between, having, oneOf, unordered } from './matchers';

const filled = after(async ({ r, a }) => {
  await r.vadd(a, [1, 0], 'east', 'NOQUANT', 'SETATTR', '{"year":1999}');
  await r.vadd(a, new Float32Array([0, 1]), 'north', 'NOQUANT');
});

export const vectorSets = {
  async vadd({ r, a, b, is }) {
    await is(r.vadd(a, new Float32Array([9, 0.5, -2, 9]).subarray(1, 3), 'x', 'NOQUANT'), 1);
    await is(r.vemb(a, 'x'), [0.5, -2]);
    await is(r.vadd(a, [1, 1], 'x', 'NOQUANT'), 0);
    await is(r.vadd(b, 'REDUCE', 2, new Float32Array([1, 2, 3]), 'x', 'M', 8), 1);
    await is(r.vdim(b), 2);
  },
  vrem: filled(({ r, a, is }) => is(r.vrem(a, 'east'), 1)),
  vsetattr: filled(({ r, a, is }) => is(r.vsetattr(a, 'west', '{}'), 0)),
  vsim: filled(async ({ r, a, is }) => {
    await is(r.vsim(a, new Float32Array([0.1, 1])), ['north', 'east']);
    await is(r.vsim(a, 'ELE', 'north', 'COUNT', 5, 'FILTER', '.year > 1990'), ['east']);
  }),
  vsimWithScores: filled(({ r, a, is }) =>
    is(r.vsimWithScores(a, [1, 0]), [
      { element: 'east', score: 1 },
      { element: 'north', score: 0.5 },
    ]),
  ),
  vsimWithAttribs: filled(({ r, a, is }) =>
    is(r.vsimWithAttribs(a, [1, 0]), [
      { element: 'east', score: 1, attributes: '{"year":1999}' },
      { element: 'north', score: 0.5, attributes: null },
    ]),
  ),
  vemb: filled(async ({ r, a, is }) => {
    await is(r.vemb(a, 'north'), [0, 1]);
    await is(r.vemb(a, 'west'), null);
  }),
  vgetattr: filled(({ r, a, is }) => is(r.vgetattr(a, 'east'), '{"year":1999}')),
  vismember: filled(({ r, a, is }) => is(r.vismember(a, 'east'), 1)),
  vcard: filled(({ r, a, is }) => is(r.vcard(a), 2)),
  vdim: filled(({ r, a, is }) => is(r.vdim(a), 2)),
  vrange: filled(({ r, a, is }) => is(r.vrange(a, '(east', '+', 5), ['north'])),
  vrandmember: filled(({ r, a, is }) => is(r.vrandmember(a), oneOf('east', 'north'))),
  vrandmemberCount: filled(({ r, a, is }) => is(r.vrandmemberCount(a, 5), unordered('east', 'north'))),
  vlinks: filled(({ r, a, is }) => is(r.vlinks(a, 'east'), expect.arrayContaining([['north']]))),
  vlinksWithScores: filled(({ r, a, is }) =>
    is(
      r.vlinksWithScores(a, 'east'),
      expect.arrayContaining([[{ element: 'north', score: between(0.4, 0.6) }]]),
    ),
  ),
  vinfo: filled(async ({ r, a, b, is }) => {
    await is(r.vinfo(a), having({ quantType: 'f32', vectorDim: 2, size: 2, attributesCount: 1 }));
    await is(r.vinfo(b), null);
  }),
} satisfies Cases;
