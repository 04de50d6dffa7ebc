// The client's suites for real processes, on the engine's double.
import { topology } from '../support/doubles';

topology.useDoubles = true;
await import('../cluster/routing.test');
await import('../cluster/migration.test');
await import('../cluster/failover.test');
await import('../cluster/security.test');
// The cases for a single server run on the lone engine anyway, and take 12 s more here.
if (process.env.DOUBLES_CONFORMANCE) await import('../cluster/conformance.test');
