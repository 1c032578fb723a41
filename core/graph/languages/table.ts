import type { Language } from '../language';
import { withComponents } from './component/modules';
import { cpp } from './cpp';
import { csharp } from './csharp';
import { dart } from './dart';
import { go } from './go';
import { java } from './java';
import { kotlin } from './kotlin';
import { withKotlinFiles } from './kotlin/java-interop';
import { notebook } from './notebook';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';
import { svelte } from './svelte';
import { swift } from './swift';
import { typescript } from './typescript';
import { vue } from './vue';

export const languages: readonly Language[] = [
  withComponents(typescript),
  python,
  go,
  php,
  ruby,
  withKotlinFiles(java),
  csharp,
  rust,
  cpp,
  kotlin,
  swift,
  dart,
  vue,
  svelte,
  notebook,
];
