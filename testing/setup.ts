import { afterEach, beforeEach } from 'vitest';
import { enterSandbox, leaveSandbox } from './isolate';

beforeEach(enterSandbox);
afterEach(leaveSandbox);
