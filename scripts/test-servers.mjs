// Runs the assistant against conda-forge's Ollama and llama-server. Arguments go to Vitest.
import { delimiter } from 'node:path';
import { installFromCondaForge } from './setup/conda-forge.mjs';

const folders = ['ollama', 'llama.cpp'].map((name) => installFromCondaForge(name, `${name}=*=cpu*`));
process.env.GITMANAGER_TEST_SERVERS = folders.join(delimiter);
process.argv.splice(2, 0, 'unit');
await import('./test.mjs');
