import { strings } from './families/strings';

/** An intersection, unlike the type of a spread, keeps each method's doc comment in the published types. */
export type Commands = typeof strings;

export const commands: Commands = { ...strings };
