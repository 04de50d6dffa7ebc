import { startDelayProxy } from '../../examples/demo/delay';
import { HOST } from '../drivers/driver';
import { serve } from './child';

serve<{ port: number }>(({ port }) => startDelayProxy(HOST, port, 1));
