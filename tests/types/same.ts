type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** Compiles only if the promise gives exactly this type: `any` and a wider or narrower type all fail. */
export declare function gives<Expected>(): <Actual>(
  reply: Promise<Actual>,
  ...mismatch: Same<Actual, Expected> extends true ? [] : [actual: Actual, expected: Expected]
) => void;

// @ts-expect-error the check can fail
gives<string>()(Promise.resolve('a' as string | null));
// @ts-expect-error also for any
gives<string>()(Promise.resolve(JSON.parse('')));
