export interface Point {
  readonly longitude: number;
  readonly latitude: number;
}

/** Redis's own constants. Distances and scores match Redis's only with exactly these. */
const EARTH_RADIUS_METRES = 6372797.560856;
export const MAX_LATITUDE = 85.05112878;
const BITS = 26;
const CELLS = 2 ** BITS;

const radians = (degrees: number): number => degrees * (Math.PI / 180);
const degrees = (angle: number): number => angle / (Math.PI / 180);
const clamp = (value: number, limit: number): number => Math.max(Math.min(value, limit), -limit);

const toCell = (value: number, limit: number): number => Math.floor(((value + limit) / (2 * limit)) * CELLS);

function centreOf(cell: number, limit: number): number {
  const edge = (index: number): number => -limit + (index / CELLS) * (2 * limit);
  return clamp((edge(cell) + edge(cell + 1)) / 2, limit);
}

/** The largest coordinates fall in a cell just past the grid, hence the extra bit. */
function interleave(column: number, row: number): number {
  let score = 0;
  for (let bit = BITS; bit >= 0; bit--) score = score * 4 + ((column >> bit) & 1) * 2 + ((row >> bit) & 1);
  return score;
}

/** The sorted-set score that stands for a point. */
export const toScore = ({ longitude, latitude }: Point, maxLatitude = MAX_LATITUDE): number =>
  interleave(toCell(longitude, 180), toCell(latitude, maxLatitude));

export function toPoint(score: number): Point {
  let column = 0;
  let row = 0;
  for (let bit = 0, rest = Math.floor(score); bit <= BITS; bit++, rest = Math.floor(rest / 4)) {
    row |= (rest & 1) << bit;
    column |= ((rest >> 1) & 1) << bit;
  }
  return { longitude: centreOf(column, 180), latitude: centreOf(row, MAX_LATITUDE) };
}

/** The standard geohash, whose latitudes reach the poles. Redis always ends it with a zero. */
export function toGeohash(point: Point): string {
  const score = toScore(point, 90);
  const digit = (i: number): number => Math.floor(score / 2 ** (2 * BITS - 5 * (i + 1))) % 32;
  return `${Array.from({ length: 10 }, (_, i) => '0123456789bcdefghjkmnpqrstuvwxyz'[digit(i)]).join('')}0`;
}

/** In metres, along a great circle. */
export function distance(a: Point, b: Point): number {
  const [from, to] = [radians(a.latitude), radians(b.latitude)];
  const across = Math.sin((radians(b.longitude) - radians(a.longitude)) / 2);
  if (across === 0) return EARTH_RADIUS_METRES * Math.abs(to - from);
  const along = Math.sin((to - from) / 2);
  const haversine = along * along + Math.cos(from) * Math.cos(to) * across * across;
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.sqrt(haversine));
}

/** Score ranges, ends excluded, that hold every point within so many metres east or west, and north or south. */
export function coveringRanges(centre: Point, halfWidth: number, halfHeight: number): [number, number][] {
  const height = degrees(halfHeight / EARTH_RADIUS_METRES);
  const narrowest = Math.cos(radians(clamp(Math.abs(centre.latitude) + height, MAX_LATITUDE)));
  const halfAngle = Math.min(halfWidth / EARTH_RADIUS_METRES / 2, Math.PI / 2);
  const width = degrees(2 * Math.asin(Math.min(Math.sin(halfAngle) / narrowest, 1)));
  // Cells at least as large as the reach, so that three each way cover it.
  const reach = Math.max(width / 360, height / (2 * MAX_LATITUDE)) * CELLS + 1;
  const shift = Math.min(Math.ceil(Math.log2(reach)), BITS);
  const count = CELLS >> shift;
  const [column, row] = [
    toCell(centre.longitude, 180) >> shift,
    toCell(centre.latitude, MAX_LATITUDE) >> shift,
  ];
  const starts = new Set<number>();
  for (const x of [column - 1, column, column + 1]) {
    for (const y of [row - 1, row, row + 1]) {
      if (y < 0 || y > count) continue;
      const wrapped = (x + count) % count;
      starts.add(interleave(wrapped << shift, y << shift));
      // Longitude 180 has a column of its own.
      if (wrapped === 0) starts.add(interleave(CELLS, y << shift));
    }
  }
  return [...starts].sort((a, b) => a - b).map((start) => [start, start + 4 ** shift]);
}
