import { z } from 'zod';

// Zod probes for `eval` as each schema is built, which the content security policy reports as a violation.
z.config({ jitless: true });
