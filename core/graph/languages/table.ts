import type { Language } from '../language';
import { cpp } from './cpp';
import { csharp } from './csharp';
import { go } from './go';
import { java } from './java';
import { kotlin } from './kotlin';
import { withKotlinFiles } from './kotlin/java-interop';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';
import { typescript } from './typescript';

export const languages: readonly Language[] = [
  typescript,
  python,
  go,
  php,
  ruby,
  withKotlinFiles(java),
  csharp,
  rust,
  cpp,
  kotlin,
];
