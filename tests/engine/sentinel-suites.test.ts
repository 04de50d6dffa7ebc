// The client's suites for real processes, on the engine's double.
import { topology } from '../support/doubles';

topology.useDoubles = true;
await import('../sentinel/discovery.test');
await import('../sentinel/failover.test');
// The cases for a single server run on the lone engine anyway, and take 12 s more here.
if (process.env.DOUBLES_CONFORMANCE) await import('../sentinel/conformance.test');
