/** The greatest id but one: reading a consumer's history after it gives nothing. */
export const FAR_ID = '18446744073709551615-18446744073709551614';

/** An entry id as one number that sorts as ids do. */
export function rankOf(id: string): bigint {
  const [time, sequence] = id.split('-') as [string, string];
  return (BigInt(time) << 64n) | BigInt(sequence);
}

export function idAt(rank: bigint): string {
  return `${rank >> 64n}-${BigInt.asUintN(64, rank)}`;
}
