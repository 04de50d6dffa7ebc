import { times } from './workload';

export const shortText = (index: number): string => `value-${index}-`.padEnd(24, 'abcdefgh');

export const chineseText = (index: number): string => `订单${index}已发货，预计明天送达`;

/** About `size` bytes of JSON. */
export function jsonText(size: number, index: number): string {
  const item = (id: number): object => ({
    id,
    sku: `SKU-${index}-${id}`,
    price: 19.9 + id,
    tags: ['new', 'sale'],
  });
  return JSON.stringify({ index, items: times(Math.ceil(size / 66), item) });
}
