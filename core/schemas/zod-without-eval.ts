import { z } from 'zod';

// Zod would compile each schema with `eval`: slow at launch, and in the page a breach of its security policy.
z.config({ jitless: true });
