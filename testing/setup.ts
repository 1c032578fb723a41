// Vitest runs this file again for each test file, while the modules that it imports are loaded once.
import { afterEach, beforeEach } from 'vitest';
import { enterSandbox, leaveSandbox } from './isolate';

beforeEach(enterSandbox);
afterEach(leaveSandbox);
