import { describe } from 'vitest';
import { auditTests } from './behaviour/audit';
import { buyingTests } from './behaviour/buying';
import { type Connect, fixtures } from './behaviour/fixtures';
import { holdTests } from './behaviour/holds';
import { lifecycleTests } from './behaviour/lifecycle';
import { shopTests } from './behaviour/shop';

/**
 * What a flash sale does on any kind of deployment. `connect` gives a new client each time, which the suite
 * closes. Every test has keys of its own, and nothing is flushed.
 */
export function saleSuite(connect: Connect): void {
  const setup = fixtures(connect);
  describe('opening and removing', () => lifecycleTests(setup));
  describe('buying', () => buyingTests(setup));
  describe('items, events and changes', () => shopTests(setup));
  describe('holds', () => holdTests(setup));
  describe('audit and damage', () => auditTests(setup));
}
